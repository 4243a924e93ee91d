package gpu

import (
	"math"

	"github.com/spinwalk/spinwalk/internal/digest"
	"github.com/spinwalk/spinwalk/model"
)

// knownRecalls holds the digest of each kernel's known case. The kernels with and without tensor
// cores have the same case.
var knownRecalls = map[networkKernel]string{
	syncKernel: knownSync, syncTensorKernel: knownSync,
	syncMatrixKernel: "fb3b2c98cea27ca4", asyncKernel: "3924a280df6bf9a2", asyncMatrixKernel: "114564b233ce5de4",
}

const knownSync = "6a6adc8d9860aaad"

func knownRecall(k networkKernel) model.Recall {
	job := model.NewRecall(model.Memory{N: 270, P: 45, Rule: model.Hebb})
	job.Probes, job.Noise, job.Sweeps, job.Temperature = 5, 0.3, 2, 0.1
	if k == syncMatrixKernel || k == asyncMatrixKernel {
		job.N, job.Rule = 70, model.Storkey
	}
	if k == asyncKernel || k == asyncMatrixKernel {
		job.Dynamics = model.Async
	}
	return job
}

func knownRecallPasses(s *session, k networkKernel) (bool, error) {
	result, err := runOneSeed(s, knownRecall(k), recallOpener(k == syncTensorKernel))
	return digest.Of(result) == knownRecalls[k], err
}

// knownRatePasses runs, on a job's kernel, a network whose overlap obeys m ← tanh(βm) exactly.
func knownRatePasses(s *session, like *model.Rate) (bool, error) {
	patterns, err := model.OrthogonalPatterns(136, 4)
	if err != nil {
		return false, err
	}
	job := model.NewRate(model.Memorise(patterns, model.Hebb))
	job.SelfCoupling, job.Beta, job.Contrast, job.Sweeps, job.Probes = true, 2, 0.25, 2, min(like.Probes, 8)
	if like.NeedsMatrix() {
		job.Rule = model.Projection // which is the Hebb rule, for orthogonal patterns
	}
	result, err := runOneSeed(s, job, rateOpener())
	passes := err == nil
	for _, probe := range result.Probes {
		passes = passes && math.Abs(probe.Overlap-math.Tanh(2*math.Tanh(0.5))) < model.RateTolerance
	}
	return passes, err
}

func runOneSeed[J model.Job, P any](s *session, job J, open opener[J, model.Probed[P]]) (result model.Probed[P], err error) {
	results, err := runKnown(s, []model.Task[J]{{Job: job, Seeds: model.Seeds{Count: 1}}}, open)
	if err == nil {
		result = results[0]
	}
	return result, err
}
