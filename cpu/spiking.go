package cpu

import (
	"context"

	"github.com/spinwalk/spinwalk/cpu/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

// SpikeNeurons implements [model.Backend].
func (b *Backend) SpikeNeurons(ctx context.Context, tasks []model.Task[model.NoisyNeuron], deliver func(int, model.NeuronResult) error) error {
	return spread(ctx, b, tasks, deliver, spiking.WorkNeurons)
}

// SpikeNetworks implements [model.Backend]. Threads without a network of their own help the others.
func (b *Backend) SpikeNetworks(ctx context.Context, tasks []model.Task[model.RandomNetwork], deliver func(int, model.NetworkResult) error) error {
	team := spiking.NewTeam(tasks, b.threads)
	return spread(ctx, &Backend{threads: team.Networks(), tier: b.tier}, tasks, deliver, team.Work)
}

// SpikePopulations implements [model.Backend].
func (b *Backend) SpikePopulations(ctx context.Context, tasks []model.Task[model.Population], deliver func(int, model.PopulationResult) error) error {
	return spread(ctx, b, tasks, deliver, spiking.WorkPopulations)
}
