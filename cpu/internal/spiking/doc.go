// Package spiking runs spiking neurons, populations and networks on the CPU.
//
// Integrate-and-fire neurons are stepped in tiles that fit the first-level cache. A tile's lanes
// are the neurons of one network, or the seeds of a lone neuron. A network's wiring is a bit matrix
// with one cache line for each source and tile, and the lines of a step's spikes are summed by
// bit-sliced adders. Spikes take a delay to arrive, so each tile runs that many steps by itself.
package spiking
