// Package perceptron declares the experiments on random walks in the Ising perceptron, one to a
// file. Package study runs them.
package perceptron
