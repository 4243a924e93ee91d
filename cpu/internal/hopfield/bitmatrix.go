package hopfield

import (
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/whole"
)

const (
	// block is the number of outputs whose codes lie together, and of the couplings in a row of a panel.
	block = linear.Block
	// A group of inputs has four quarters of four.
	groupInputs, quarters = 16, 4
	// scanGroups is the most tables of one scan: a byte from each of their quarters sums to less than 2¹⁶.
	scanGroups = 64
	// scanBlocks is the most blocks that a kernel scans side by side.
	scanBlocks = 2
)

// codes holds, for each output of a block, its bits in each quarter of a group, with the first input's highest.
// Their order is the tier's own.
type codes [quarters][block]byte

// A table holds the sum of each quarter's inputs for each code, in a form that is the tier's own.
type table [quarters][16]int32

// A lookup multiplies by tables whose entries have a limited size.
type lookup struct {
	tabulate func(dst []table, x []int32)
	scan     func(sums []int32, matrix []codes, stride int, tables []table)
}

// A bitMatrix multiplies vectors of whole numbers by a matrix of zeros and ones.
type bitMatrix struct {
	groups int
	codes  []codes // by block, and then by group
}

// load takes a row of bits for each input. The rows are stride words apart, and fill whole groups.
func (m *bitMatrix) load(k *kernels, rows []uint64, stride, blocks int) {
	const groupsInCache = 8
	m.groups = len(rows) / stride / groupInputs
	m.codes = buffer.Resized(m.codes, blocks*m.groups)
	for g := 0; g < m.groups; g += groupsInCache {
		for b := range blocks {
			k.encode(m.codes[b*m.groups:][g:min(g+groupsInCache, m.groups)], rows[groupInputs*g*stride+b:], stride)
		}
	}
}

// inputs returns the number of inputs, with those that pad the last group.
func (m *bitMatrix) inputs() int { return groupInputs * m.groups }

// A product is a vector on its way through a bitMatrix.
type product struct {
	// x holds the inputs, in whole groups. Each is below 2²² in size, and all together below 2³¹.
	x []int32
	// sums gets the outputs, each with raised added to it.
	sums   []int32
	raised int32
	total  int32 // the sum of x

	tables []table
	scans  []scanSpan
}

// A scanSpan is the groups of one scan.
type scanSpan struct {
	from, to int
	*lookup
}

// prepare divides the groups among scans, and builds their tables.
func (p *product) prepare(k *kernels) {
	groups := len(p.x) / groupInputs
	total, negative := k.sumSigns(p.x)
	p.total = total
	p.raised = -negative
	p.scans = p.scans[:0]
	switch size := int(total - 2*negative); {
	case size < k.narrowReach:
		p.divideEvenly(groups, &k.narrowLookup)
	case size/groups >= k.narrowReach/2:
		p.divideEvenly(groups, &k.wideLookup)
	default:
		p.divideBySize(groups, k)
	}
	p.tables = buffer.Resized(p.tables, groups)
	for _, span := range p.scans {
		span.tabulate(p.tables[span.from:span.to], p.x[groupInputs*span.from:])
	}
}

func (p *product) divideEvenly(groups int, by *lookup) {
	for from := 0; from < groups; from += scanGroups {
		p.scans = append(p.scans, scanSpan{from, min(from+scanGroups, groups), by})
	}
}

// divideBySize makes narrow scans as long as their reach allows, and wide ones of the groups that pass it alone.
func (p *product) divideBySize(groups int, k *kernels) {
	var last *scanSpan
	reached := 0
	for g := range groups {
		all, negative := k.sumSigns(p.x[groupInputs*g:][:groupInputs])
		size := int(all - 2*negative)
		by := &k.narrowLookup
		if size >= k.narrowReach {
			by, size = &k.wideLookup, 0
		}
		if last == nil || last.lookup != by || reached+size >= k.narrowReach || g-last.from == scanGroups {
			p.scans = append(p.scans, scanSpan{from: g, lookup: by})
			last = &p.scans[len(p.scans)-1]
			reached = 0
		}
		last.to = g + 1
		reached += size
	}
}

// multiply sets the sums of a batch of products.
func (m *bitMatrix) multiply(k *kernels, batch []*product) {
	for _, p := range batch {
		p.prepare(k)
	}
	blocks := len(m.codes) / m.groups
	tile := whole.RoundUp(whole.CeilDiv(k.tileCodes, m.groups), scanBlocks)
	for b := 0; b < blocks; b += tile {
		for _, p := range batch {
			sums := p.sums[b*block : min(b+tile, blocks)*block]
			clear(sums)
			for _, span := range p.scans {
				span.scan(sums, m.codes[b*m.groups+span.from:], m.groups, p.tables[span.from:span.to])
			}
		}
	}
}
