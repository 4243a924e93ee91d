package spiking

import (
	"slices"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// placeWork makes room for all the spikes that the neurons can fire in so many steps.
func (s *spikeList) placeWork(l *layout, neurons, steps, refractorySteps int) {
	s.neurons = uint32(neurons)
	place(l, &s.spikes, neurons*whole.CeilDiv(steps, refractorySteps+1))
}

// download fetches the list, which seldom fills more than a small part of its array.
func (s *spikeList) download(session *device.Session, batch device.Pointer[byte], outputs stretch) (recording, error) {
	if s.neurons == 0 {
		return nil, nil
	}
	spikes := make([]uint64, arrayIn(outputs, s.count, 1)[0])
	return spikes, device.Download(session, spikes, device.Pointer[uint64](batch.Plus(int(s.spikes))))
}

// A recording is the host's copy of a spikeList.
type recording []uint64

func (r recording) inOrder() (spikes []model.Spike) {
	slices.Sort(r)
	for _, spike := range r {
		spikes = append(spikes, model.Spike{Step: uint32(spike >> 32), Neuron: uint32(spike)})
	}
	return spikes
}
