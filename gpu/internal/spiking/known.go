package spiking

import "github.com/spinwalk/spinwalk/model"

// Each digest is that of the results of the known jobs for seed 0.
const (
	knownNeuronsDigest     = "f4dc9a64c193950b"
	knownNetworksDigest    = "4a9b4d3190fd504c"
	knownPopulationsDigest = "dd934366e206bfde"
)

func knownNeurons() (jobs []model.NoisyNeuron) {
	for _, mu := range []float64{8, 18, 28, 38} {
		jobs = append(jobs, model.NoisyNeuron{
			Kind: model.IntegrateAndFire, LIF: model.StandardLIF(),
			Mu: mu, Sigma: 15, Step: 0.1, WarmUp: 5, Duration: 500,
		}, model.NoisyNeuron{
			Kind: model.HodgkinHuxley,
			Mu:   mu / 4, Sigma: 5, Step: 0.05, WarmUp: 5, Duration: 250,
		})
	}
	return jobs
}

func knownNetworks() []model.RandomNetwork {
	job := model.BrunelNetwork(300, 5, 2)
	job.J = 0.8
	job.EtaHigh, job.StepAt, job.StepUntil = 40, 4, 6
	job.Duration, job.WarmUp = 12, 1
	job.Record = job.N
	return []model.RandomNetwork{job}
}

func knownPopulations() []model.Population {
	return []model.Population{{
		N: 150, LIF: model.StandardLIF(), Mu: 18, Sigma: 5, J: 0.4, Synapse: 5,
		Patterns: 3, Activity: 0.2, Offset: 0.2,
		Stimuli: []model.Stimulus{{Pattern: 1, Start: 2, Stop: 9, Fraction: 0.5, Strength: 30, Inhibition: 2}},
		Step:    0.1, Duration: 20, Bin: 1, Record: 100,
	}}
}
