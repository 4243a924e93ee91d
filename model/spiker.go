package model

import "context"

// A Spiker is the part of a [Backend] that runs spiking neurons and networks.
type Spiker interface {
	SpikeNeurons(ctx context.Context, tasks []Task[NoisyNeuron], deliver func(task int, result NeuronResult) error) error
	SpikeNetworks(ctx context.Context, tasks []Task[RandomNetwork], deliver func(task int, result NetworkResult) error) error
	SpikePopulations(ctx context.Context, tasks []Task[Population], deliver func(task int, result PopulationResult) error) error
}
