package model

// A Recaller is the part of a [Backend] that runs Hopfield and rate networks.
type Recaller interface{}
