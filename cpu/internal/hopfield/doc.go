// Package hopfield runs Hopfield and rate networks on the CPU.
//
// A Hebbian network holds only its patterns. A sweep finds the overlaps with them, and then the
// fields as the product of the patterns' bit matrix with the overlaps, by table lookups. Other
// networks hold N×N weights, in panels that a batch of probes reads while they are in the cache.
//
// All sums of binary networks are exact, so every tier gives the same bits.
package hopfield
