package hopfield

import (
	"math"
	"math/bits"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/isa"
	"github.com/spinwalk/spinwalk/model"
)

// kernels holds a tier's inner loops. The portable ones below define them.
type kernels struct {
	*linear.Kernels
	sumSigns      func(x []int32) (all, negative int32)
	atLeast       func(dst []uint64, x []int32, least int32)
	maskedSum     func(x []int32, mask []uint64) int32
	maskedAdd     func(x []int32, mask []uint64, marked, all int32)
	encode        func(dst []codes, rows []uint64, stride int)
	addColumns    func(sums []int32, panel [][block]int32, added, removed []int32)
	multiply      func(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32)
	quantise      func(dst []int32, rates []float32, scale float32)
	moveSums      func(totals []int64, sums []int32, factor int64)
	measureSizes  func(values []int64, mean int64) (digits, all uint64)
	shiftDown     func(dst []int32, values []int64, origin int64, shift int)
	hebbianFields func(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32)
	tabulateLanes func(table, inputs []laneVector, low, step float32)
	addPicks      func(sums []laneVector, all []picks, tables []laneVector)
	scaleLanes    func(dst, vectors []laneVector, factors []float32)
	// The sizes of all inputs of a narrow scan sum to less than narrowReach. A wide one takes entries below 2²⁴.
	narrowLookup, wideLookup lookup
	narrowReach              int
	// tileCodes is the number of codes that a whole batch reads while they are in the cache.
	tileCodes int
	// In a rate network whose N·P is above this, the lookups are faster than lanes even for many probes.
	mostLaneValues int
	relax          map[model.Gain]relaxation
}

var portable = &kernels{
	Kernels:        linear.KernelsOf(isa.Portable),
	sumSigns:       sumSigns,
	atLeast:        atLeast,
	maskedSum:      maskedSum,
	maskedAdd:      maskedAdd,
	encode:         encode,
	narrowLookup:   lookup{tabulate, scan},
	wideLookup:     lookup{tabulate, scan},
	mostLaneValues: math.MaxInt,
	tileCodes:      1024,
	narrowReach:    math.MaxInt32,
	addColumns:     addColumns,
	multiply:       multiply,
	quantise:       quantise,
	moveSums:       moveSums,
	measureSizes:   measureSizes,
	shiftDown:      shiftDown,
	hebbianFields:  hebbianFields,
	tabulateLanes:  tabulateLanes,
	addPicks:       addPicks,
	scaleLanes:     scaleLanes,
	relax: map[model.Gain]relaxation{
		model.Sigmoid:         portableGain(sigmoid).relax,
		model.ThresholdLinear: portableGain(thresholdLinear).relax,
		model.StepGain:        portableGain(stepGain).relax,
	},
}

// sumSigns sums a multiple of 4 values, and the negative ones among them.
func sumSigns(x []int32) (all, negative int32) {
	for _, value := range x {
		all = all + value
		negative = negative + value&(value>>31)
	}
	return all, negative
}

// atLeast, maskedSum and maskedAdd take a multiple of 64 values.
func atLeast(dst []uint64, x []int32, least int32) {
	for k := range len(x) / 64 {
		var below uint64
		for _, value := range x[64*k:][:64] {
			below = below>>1 | uint64(int64(value)-int64(least))&(1<<63)
		}
		dst[k] = ^below
	}
}

func maskedSum(x []int32, mask []uint64) (sum int32) {
	for k, word := range mask {
		for ; word != 0; word &= word - 1 {
			sum += x[64*k+bits.TrailingZeros64(word)]
		}
	}
	return sum
}

func maskedAdd(x []int32, mask []uint64, marked, all int32) {
	for i := range x {
		x[i] += all + marked*int32(mask[i>>6]>>(i&63)&1)
	}
}

// encode takes one word from each row of len(dst) groups.
func encode(dst []codes, rows []uint64, stride int) {
	for q := range quarters * len(dst) {
		a := rows[4*q*stride]
		b := rows[(4*q+1)*stride]
		c := rows[(4*q+2)*stride]
		d := rows[(4*q+3)*stride]
		quarter := &dst[q/quarters][q%quarters]
		for i := range quarter {
			quarter[i] = byte(a>>i&1<<3 | b>>i&1<<2 | c>>i&1<<1 | d>>i&1)
		}
	}
}

// tabulate sums four inputs for every code, and adds the sizes of the negative ones so that no
// entry is negative.
func tabulate(dst []table, x []int32) {
	for q := range quarters * len(dst) {
		t, x := &dst[q/quarters][q%quarters], x[4*q:][:4]
		t[0] = -min(x[0], 0) - min(x[1], 0) - min(x[2], 0) - min(x[3], 0)
		for k := range 4 {
			for code := range 1 << k {
				t[code|1<<k] = t[code] + x[3-k]
			}
		}
	}
}

// scan adds the entries of up to scanGroups tables to a multiple of 16 sums. The codes of their blocks lie stride
// apart. Other tiers may go on to the end of the last block.
func scan(sums []int32, matrix []codes, stride int, tables []table) {
	for first := 0; first < len(sums); first += 4 {
		var s0, s1, s2, s3 int32
		for g, blockCodes := 0, matrix[first/block*stride:][:len(tables)]; g < len(tables); g++ {
			for q := range quarters {
				t, c := &tables[g][q], (*[4]byte)(blockCodes[g][q][first&(block-4):])
				s0 = s0 + t[c[0]&15]
				s1 = s1 + t[c[1]&15]
				s2 = s2 + t[c[2]&15]
				s3 = s3 + t[c[3]&15]
			}
		}
		for k, sum := range [4]int32{s0, s1, s2, s3} {
			sums[first+k] += sum
		}
	}
}

func addColumns(sums []int32, panel [][block]int32, added, removed []int32) {
	held := (*[block]int32)(sums)
	for _, j := range added {
		for i, coupling := range &panel[j] {
			held[i] += coupling
		}
	}
	for _, j := range removed {
		for i, coupling := range &panel[j] {
			held[i] -= coupling
		}
	}
}

// multiply sets the fields of a panel's neurons, from first on. The panel's length is a multiple of
// 4. Only here do tiers round differently, as the vector kernels fuse the multiplications and additions.
func multiply(fields, rates *[tileProbes][]float32, first int, panel [][tileNeurons]float32) {
	for k, rates := range rates {
		for i := 0; i < tileNeurons; i += 4 {
			var s0, s1, s2, s3 float32
			for j, rate := range rates[:len(panel)] {
				w := (*[4]float32)(panel[j][i:])
				s0 = s0 + w[0]*rate
				s1 = s1 + w[1]*rate
				s2 = s2 + w[2]*rate
				s3 = s3 + w[3]*rate
			}
			copy(fields[k][first+i:], []float32{s0, s1, s2, s3})
		}
	}
}

// quantise and hebbianFields take a multiple of 16 values.
func quantise(dst []int32, rates []float32, scale float32) {
	for i := range dst {
		dst[i] = int32(math.RoundToEven(float64(rates[i] * scale)))
	}
}

func hebbianFields(fields []float32, sums []int32, diagonal, rates []float32, scale, shift float32) {
	for i := range fields {
		fields[i] = float32(float32(sums[i])*scale) + shift - float32(diagonal[i]*rates[i])
	}
}

// A relaxation moves a multiple of 64 rates a step towards the gain of their fields. It widens the
// gaps to those between the two, of every sixteenth rate. It may overwrite the fields.
type relaxation func(gaps *laneVector, rates, fields []float32, beta, threshold, step float32)

// relaxAll takes any number of rates.
func (k *kernels) relaxAll(gaps *laneVector, job *model.Rate, rates, fields []float32, beta, threshold float32) {
	split := len(rates) &^ 63
	step := float32(job.TimeStep)
	k.relax[job.Gain](gaps, rates[:split], fields, beta, threshold, step)
	if split == len(rates) {
		return
	}
	// The rest is padded with copies of itself, which widen no gap.
	var restRates, restFields [64]float32
	rest := len(rates) - split
	for i := 0; i < 64; i += rest {
		copy(restRates[i:], rates[split:])
		copy(restFields[i:], fields[split:len(rates)])
	}
	k.relax[job.Gain](gaps, restRates[:], restFields[:], beta, threshold, step)
	copy(rates[split:], restRates[:])
}

// A portableGain has the [relaxation] for any gain function.
type portableGain func(x float32) float32

func (gain portableGain) relax(gaps *laneVector, rates, fields []float32, beta, threshold, step float32) {
	for i, old := range rates {
		goal := gain(beta * (fields[i] - threshold))
		gaps[i%lanes] = max(gaps[i%lanes], goal-old, old-goal)
		rates[i] = float32(step*goal) + float32((1-step)*old)
		// Rates that fade would become subnormal, and slow.
		if rates[i] < 0x1p-60 {
			rates[i] = 0
		}
	}
}

func thresholdLinear(x float32) float32 { return min(max(x, 0), 1) }

func stepGain(x float32) float32 { return float32(model.StepGain.At(float64(x))) }

// sigmoid is 1/(1 + e^−2x), with the power of two split into a whole part and Taylor's series.
func sigmoid(x float32) float32 {
	const l = math.Ln2
	y := min(max(float32(x*(-2*math.Log2E)), -40), 40)
	integer := float32(y+3<<22) - 3<<22
	y -= integer
	power := float32(l * l * l * l * l * l / 720)
	coefficients := [...]float32{l * l * l * l * l / 120, l * l * l * l / 24, l * l * l / 6, l * l / 2, l, 1}
	for _, coefficient := range coefficients {
		power = float32(power*y) + coefficient
	}
	return 1 / (1 + math.Float32frombits(math.Float32bits(power)+uint32(int32(integer))<<23))
}
