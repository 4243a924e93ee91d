package hopfield

import (
	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/gpu/internal/driver"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/model"
)

const (
	denseModule       = "hopfield/dense"
	denseTensorModule = "hopfield/denseSm80"
)

var (
	denseSyncKernel        = sweepKernel{denseModule, "hopfieldDenseSync", syncThreads, 1}
	denseAsyncKernel       = sweepKernel{denseModule, "hopfieldDenseAsync", asyncThreads, 1}
	denseTensorKernel      = sweepKernel{denseTensorModule, "hopfieldDenseTensor", tensorThreads, manyProbes}
	denseSyncPlanesKernel  = sweepKernel{denseTensorModule, "hopfieldDenseSyncPlanes", syncThreads, 1}
	denseAsyncPlanesKernel = sweepKernel{denseTensorModule, "hopfieldDenseAsyncPlanes", asyncThreads, 1}
)

// A single probe's product on tensor cores takes this many patterns at a step, so fewer would leave them mostly idle.
const patternsWorthPlanes = 512

func denseKernel(job *model.Recall, card driver.Properties) sweepKernel {
	suitsPlanes := hasOneBitTensorCores(card) && job.P >= patternsWorthPlanes
	switch {
	case job.Dynamics == model.Async && suitsPlanes:
		return denseAsyncPlanesKernel
	case job.Dynamics == model.Async:
		return denseAsyncKernel
	case hasOneBitTensorCores(card) && job.Probes >= probesWorthSharing:
		return denseTensorKernel
	case suitsPlanes:
		return denseSyncPlanesKernel
	default:
		return denseSyncKernel
	}
}

func (b *binaryNeurons) uploadVotes() error {
	if err := device.Upload(b.session, b.plan.votes, buffer.Reinterpret[vote](b.votes.Votes)); err != nil {
		return err
	}
	return device.Upload(b.session, b.plan.digits, b.votes.Digits)
}
