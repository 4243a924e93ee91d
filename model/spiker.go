package model

// A Spiker is the part of a [Backend] that runs spiking neurons and networks.
type Spiker interface{}
