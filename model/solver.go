package model

// A Solver is the part of a [Backend] that solves and enumerates perceptron instances.
type Solver interface{}
