package hopfield

import (
	"testing"

	"github.com/spinwalk/spinwalk/gpu/internal/driver"
	hopfieldtest "github.com/spinwalk/spinwalk/internal/conformance/hopfield"
	"github.com/spinwalk/spinwalk/internal/digest"
)

func TestKnownRecallsAreThoseOfThePlainNetwork(t *testing.T) {
	for k, known := range knownRecalls {
		job := known.job()
		if chosen := recallKernel(&job, driver.Properties{Major: 8}); chosen != k {
			t.Errorf("the known case of %s runs on %s", k.name, chosen.name)
		}
		want := hopfieldtest.PlainRecall(job, 0)
		if digest.Of(want) != known.digest {
			t.Errorf("%s has the digest %s, but the plain network gives %s", k.name, known.digest, digest.Of(want))
		}
	}
}

func TestTensorCoresAreUsedOnlyWhereTheHardwareHasThem(t *testing.T) {
	job := knownRecalls[syncTensorKernel].job()
	wants := map[int]sweepKernel{
		7: syncKernel, 8: syncTensorKernel, 9: syncTensorKernel, 10: syncKernel, 12: syncKernel,
	}
	for major, want := range wants {
		if got := recallKernel(&job, driver.Properties{Major: major}); got != want {
			t.Errorf("compute capability %d runs %s, not %s", major, got.name, want.name)
		}
	}
}
