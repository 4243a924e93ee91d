// Package paper reproduces Huang and Zhou, "Learning by random walks in the weight space of the
// Ising perceptron": its figures 2, 3 and 4, and the numbers in its text. An overview sets the
// walks beside the solvers and the exact capacity.
//
// The published numbers are only ever compared with. No computation reads them.
package paper
