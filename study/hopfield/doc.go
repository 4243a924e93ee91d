// Package hopfield declares the experiments on Hopfield and rate networks.
//
// A seed is one network, and its row holds means over its probes. So standard errors are over
// networks, whose probes are not independent.
package hopfield
