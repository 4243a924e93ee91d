package spiking

import (
	"context"
	"io"

	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
)

func (p *networkParams) clock() (model.TimeStep, int) { return p.DT, p.DT.Steps(p.Duration) }

func (p *networkParams) scale() *lifParams { return &p.LIF }

// listing returns the job of the run's first steps, whose result lists the spikes of so many neurons.
func (p *networkParams) listing(neurons, steps int) model.RandomNetwork {
	job := p.job()
	job.Record = neurons
	job.Duration, job.WarmUp = p.DT.Time(steps), 0
	job.StepAt, job.StepUntil = min(job.StepAt, job.Duration), min(job.StepUntil, job.Duration)
	return job
}

func runNetwork(
	ctx context.Context, backend model.Backend, job model.RandomNetwork, seed uint64,
) (*model.NetworkResult, error) {
	results, err := model.Collect(ctx, backend.SpikeNetworks, job, model.Seeds{First: seed, Count: 1})
	if err != nil {
		return nil, err
	}
	return &results[0], nil
}

func (p *networkParams) checkRecording(neurons, steps int) error {
	if err := checkRecorded(neurons, p.N); err != nil {
		return err
	}
	if p.listing(p.N, steps).Validate() != nil {
		return model.Invalid("that takes every spike of %g ms, which could be more than %d: end the --window earlier",
			p.DT.Time(steps), model.MaxRecordedSpikes)
	}
	return nil
}

func (p *networkParams) record(ctx context.Context, take recordingRequest) ([]recording, error) {
	job := p.listing(p.N, take.steps)
	result, err := runNetwork(ctx, take.backend, job, take.seed)
	if err != nil {
		return nil, err
	}
	r := recording{neurons: indices(min(take.neurons, p.N))}
	r.Replay = spiking.ReplayNetwork(&job, result, r.neurons)
	for _, neuron := range r.neurons {
		group := "excitatory"
		if neuron >= job.Excitatory() {
			group = "inhibitory"
		}
		r.groups = append(r.groups, group)
	}
	return []recording{r}, nil
}

func (p *networkParams) checkSpikes() error { return p.listing(p.N, p.DT.Steps(p.Duration)).Validate() }

func (p *networkParams) writeSpikes(
	ctx context.Context, backend model.Backend, seed uint64, prefix string, w io.Writer,
) error {
	result, err := runNetwork(ctx, backend, p.listing(p.N, p.DT.Steps(p.Duration)), seed)
	if err != nil {
		return err
	}
	return spikeList{spikes: result.Spikes, dt: p.DT}.write(ctx, prefix, w)
}
