//go:build !amd64

package walk

import "github.com/spinwalk/spinwalk/internal/isa"

func vectorKernel(isa.Tier, shape) kernel { return moveWalkers }

func tableStepperFor(isa.Tier) tableStepper { return stepByTable }
