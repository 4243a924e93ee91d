// Package linear holds the linear algebra of Hopfield networks that runs on the host, whatever the backend. It builds
// the weights of the Storkey and projection rules, rounds weights, and has the loops of the softmax rule.
//
// Sums have a fixed order and no fused steps, so every tier gives the same bits.
package linear
