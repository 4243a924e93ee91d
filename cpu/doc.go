// Package cpu is the bit-packed backend.
//
// Its inner loops come in tiers, one for each instruction set, which work on the same state and
// give the same bits. Each family of jobs has its own package under internal.
package cpu
