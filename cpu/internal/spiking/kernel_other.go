//go:build !amd64

package spiking

import "github.com/spinwalk/spinwalk/internal/isa"

func kernelsFor(isa.Tier) kernels { return portable }
