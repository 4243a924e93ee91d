// Package perceptron declares the experiments on the Ising perceptron, one to a file: its random
// walks, its solvers and its exact enumeration. Package study runs them.
package perceptron
