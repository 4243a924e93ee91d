package spiking

import "slices"

// An inputTree finds the inputs of a population's tile. A neuron's input is its bias plus the traces of its patterns,
// added in order. Many neurons share their bias and their first patterns, and so each such sum is found once.
type inputTree struct {
	// sums has the distinct biases, and then a sum for each branch.
	sums     []float32
	branches []branch
	// sumOf gives each lane's place in sums.
	sumOf [tileSize]uint32
}

// A branch adds the trace of a pattern to an earlier sum.
type branch struct{ from, pattern uint32 }

// A membership says that the neuron in a lane is active in a pattern.
type membership struct{ lane, pattern uint16 }

// build takes the memberships in the order of their patterns.
func (t *inputTree) build(bias *inputs, memberships []membership) {
	t.sums = t.sums[:0]
	t.branches = t.branches[:0]
	for lane, value := range bias {
		place := slices.Index(t.sums, value)
		if place < 0 {
			place = len(t.sums)
			t.sums = append(t.sums, value)
		}
		t.sumOf[lane] = uint32(place)
	}
	biases := len(t.sums)
	// latest has, for each sum, the place of the last sum that branches off it, or 0.
	latest := make([]uint32, biases, biases+len(memberships))
	for _, m := range memberships {
		next := branch{from: t.sumOf[m.lane], pattern: uint32(m.pattern)}
		if place := latest[next.from]; place == 0 || t.branches[int(place)-biases] != next {
			latest[next.from] = uint32(len(t.sums))
			latest = append(latest, 0)
			t.sums = append(t.sums, 0)
			t.branches = append(t.branches, next)
		}
		t.sumOf[m.lane] = latest[next.from]
	}
}

func (t *inputTree) findInputs(dst *inputs, traces []float32) {
	sums := t.sums
	branchSums := sums[len(sums)-len(t.branches):]
	for k, b := range t.branches {
		branchSums[k] = sums[b.from] + traces[b.pattern]
	}
	// The loop is unrolled, since its own counting would take as long as the copies.
	for lane := 0; lane < tileSize; lane += 4 {
		four, places := (*[4]float32)(dst[lane:]), (*[4]uint32)(t.sumOf[lane:])
		four[0] = sums[places[0]]
		four[1] = sums[places[1]]
		four[2] = sums[places[2]]
		four[3] = sums[places[3]]
	}
}
