//go:build !amd64

package walk

import "github.com/spinwalk/spinwalk/cpu/internal/isa"

func vectorKernel(isa.Tier, shape) kernel { return moveWalkers }

func gliderFor(isa.Tier) glider { return glide }
