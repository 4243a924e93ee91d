package model

// Probed is the result of one seed's network: what became of each of its probes.
type Probed[P any] struct {
	Seed   uint64
	Probes []P
}

// An End says how the dynamics of a probe ended.
type End uint32

// The ways to end.
const (
	FixedPoint End = iota + 1
	TwoCycle
	SweepLimit
)

func (e End) String() string {
	switch e {
	case FixedPoint:
		return "fixed"
	case TwoCycle:
		return "cycle"
	case SweepLimit:
		return "limit"
	}
	return "unknown"
}
