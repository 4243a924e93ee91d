package model

// StreamVersion names the mapping from seeds to results. Results of different versions must not
// be mixed.
const StreamVersion = 1

type purpose uint32

// Each family of jobs has its own range of purposes: walks from 0, solvers from 16, Hopfield
// networks from 32 and spiking networks from 64.
const (
	forPatterns purpose = iota
	forStart
	forMoves
	forTeacher
)

// Streams gives the random numbers of one walker on one instance of N weights.
//
// Each block of 128 values is one Philox output, with the key Seed and the counter
// (block, index, walker, 256·N + purpose), so any of them can be computed alone. The patterns and
// the teacher belong to the instance and are the same for all its walkers.
type Streams struct {
	N      int
	Seed   uint64
	Walker uint32
}

// Pattern writes input pattern mu, counted from 0, into dst. Given a teacher, it folds in the
// teacher's label, which is +1 at a zero field.
func (s Streams) Pattern(dst Bits, mu int, teacher Bits) {
	s.fill(dst, forPatterns, mu, 0)
	if teacher != nil && 2*teacher.Distance(dst) > s.N {
		dst.Negate(s.N)
	}
}

// Teacher writes the instance's teacher into dst.
func (s Streams) Teacher(dst Bits) { s.fill(dst, forTeacher, 0, 0) }

// Start writes into dst the weights that the walker starts from after the given number of restarts.
func (s Streams) Start(dst Bits, restarts int) { s.fill(dst, forStart, restarts, s.Walker) }

// Moves returns the generator of the walker's moves.
func (s Streams) Moves() SplitMix {
	state, _ := s.block(forMoves, 0, s.Walker, 0)
	return SplitMix(state)
}

func (s Streams) block(p purpose, index int, walker uint32, block int) (low, high uint64) {
	return philox(s.Seed, uint32(block), uint32(index), walker, uint32(s.N)<<8|uint32(p))
}

func (s Streams) fill(dst Bits, p purpose, index int, walker uint32) {
	dst = dst[:Words(s.N)]
	for k := 0; k < len(dst); k += 2 {
		low, high := s.block(p, index, walker, k/2)
		dst[k] = low
		if k+1 < len(dst) {
			dst[k+1] = high
		}
	}
	dst.trim(s.N)
}
