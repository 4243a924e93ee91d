package solve

import (
	"context"
	"encoding/binary"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/parallel"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

const (
	// A cell is 16 bytes: eight neighbouring bits of each of 16 rows.
	cellRows = 16
	// A panel is at most this many cells wide, so that its tables stay in the first-level cache and
	// its sums fit 16 bits. Widths are multiples of the cells in the widest vector.
	panelCells, vectorCells = 128, 4

	digitBits = 5
	maxDigits = 3
	// A panel has, for each digit, tables for the low halves of its bytes and then for the high ones.
	halfTableBytes  = panelCells * 16
	panelTableBytes = maxDigits * 2 * halfTableBytes
)

// A matrix holds bits in the order that its product with a vector reads them: by panel, by strip of
// 16 rows, and by cell. The product looks each four bits up in a table of their 16 partial sums.
type matrix struct {
	strips, cells int
	digits        int
	bits          []byte
	tables        []byte
	// vector holds the digits of each value side by side, with zeros past the last column.
	vector []uint16
	// sums holds the product. For each row and digit, it adds that digit of the values at the set bits.
	sums []stripSums
}

type stripSums [maxDigits][cellRows]int32

// number returns a row's product with the numbers that the two low digits make.
func (s *stripSums) number(row int) int32 { return s[0][row] + s[1][row]<<digitBits }

func newMatrix(rows, columns, digits int) *matrix {
	m := &matrix{
		strips: whole.CeilDiv(rows, cellRows),
		cells:  whole.CeilDiv(columns, 8*vectorCells) * vectorCells,
		digits: digits,
	}
	m.bits = buffer.Aligned[byte](m.strips * m.cells * cellRows)
	m.tables = buffer.Aligned[byte](whole.CeilDiv(m.cells, panelCells) * panelTableBytes)
	m.vector = make([]uint16, 8*m.cells)
	m.sums = make([]stripSums, m.strips)
	return m
}

// panel returns the bytes of a panel from the given strip on, and its width in cells.
func (m *matrix) panel(p, strip int) (bits []byte, cells int) {
	cells = min(panelCells, m.cells-p*panelCells)
	return m.bits[(p*panelCells*m.strips+strip*cells)*cellRows:], cells
}

// eight returns the bytes of eight rows, from a multiple of eight on, in one column of cells.
func (m *matrix) eight(row, cell int) []byte {
	bits, _ := m.panel(cell/panelCells, row/cellRows)
	return bits[cell%panelCells*cellRows+row%cellRows:][:8]
}

func (m *matrix) setRow(row int, values model.Bits) {
	for p := 0; p*panelCells < m.cells; p++ {
		bits, cells := m.panel(p, row/cellRows)
		bits = bits[row%cellRows:]
		words := values[p*panelCells/8:]
		for c := range cells {
			bits[c*cellRows] = byte(words[c/8] >> (c % 8 * 8))
		}
	}
}

// transposeFrom makes m the transpose of other, which has the given size.
func (m *matrix) transposeFrom(ctx context.Context, other *matrix, rows, columns int, threads int) {
	// Bands of 128 rows keep both sides of the copy within a few cache lines.
	const band = 128
	parallel.Ranges(threads, whole.CeilDiv(rows, band), func(from, to int) {
		for first := from * band; first < to*band && ctx.Err() == nil; first += band {
			for column := 0; column < columns; column += 8 {
				for row := first; row < min(first+band, rows); row += 8 {
					square := binary.LittleEndian.Uint64(other.eight(row, column/8))
					binary.LittleEndian.PutUint64(m.eight(column, row/8), transpose8(square))
				}
			}
		}
	})
}

// transpose8 mirrors an 8×8 bit matrix, by swapping the off-diagonal quarters of ever larger squares.
func transpose8(x uint64) uint64 {
	differ := (x ^ x>>7) & 0x00AA00AA00AA00AA
	x ^= differ ^ differ<<7
	differ = (x ^ x>>14) & 0x0000CCCC0000CCCC
	x ^= differ ^ differ<<14
	differ = (x ^ x>>28) & 0x00000000F0F0F0F0
	return x ^ differ ^ differ<<28
}

// multiply sets sums to the product with vector. If ctx is done, it may leave them unfinished.
func (m *matrix) multiply(ctx context.Context, k *kernels, threads int) {
	for p := 0; p*panelCells < m.cells; p++ {
		_, cells := m.panel(p, 0)
		k.tabulate(m.tables[p*panelTableBytes:], m.vector[p*panelCells*8:][:cells*8], m.digits)
	}
	clear(m.sums)
	parallel.Ranges(threads, m.strips, func(from, to int) {
		for p := 0; p*panelCells < m.cells && ctx.Err() == nil; p++ {
			bits, cells := m.panel(p, from)
			k.lookUp[m.digits-2](m.sums[from:to], bits, m.tables[p*panelTableBytes:], cells)
		}
	})
}

// tabulate writes the tables of one panel. No entry exceeds 4·31, so two of them add up in a byte.
func tabulate(tables []byte, vector []uint16, digits int) {
	for group := range len(vector) / 4 {
		four := (*[4]uint16)(vector[4*group:])
		for d := range digits {
			digit := func(i int) uint64 { return uint64(four[i] >> (d * digitBits) % (1 << digitBits)) }
			lower := digit(0)*0x0100010001000100 + digit(1)*0x0101000001010000 + digit(2)*0x0101010100000000
			table := tables[(2*d+group%2)*halfTableBytes+group/2*16:][:16]
			binary.LittleEndian.PutUint64(table, lower)
			binary.LittleEndian.PutUint64(table[8:], lower+digit(3)*0x0101010101010101)
		}
	}
}

// lookUp adds the products of one panel to the sums of its strips.
func lookUp(sums []stripSums, bits, tables []byte, cells int) {
	// One word carries the sums of all digits, 16 bits each.
	var wide [panelCells][2][16]uint64
	for c := range cells {
		for part := range 2 * maxDigits {
			for entry, sum := range (*[16]byte)(tables[part*halfTableBytes+16*c:]) {
				wide[c][part%2][entry] |= uint64(sum) << (part / 2 * 16)
			}
		}
	}
	for s := range sums {
		strip := bits[s*cells*cellRows:]
		for row := 0; row < cellRows; row += 4 {
			var a, b, c, d uint64
			for cell := range wide[:cells] {
				four := (*[4]byte)(strip[cell*cellRows+row:])
				t := &wide[cell]
				a += t[0][four[0]&15] + t[1][four[0]>>4]
				b += t[0][four[1]&15] + t[1][four[1]>>4]
				c += t[0][four[2]&15] + t[1][four[2]>>4]
				d += t[0][four[3]&15] + t[1][four[3]>>4]
			}
			for i, all := range [...]uint64{a, b, c, d} {
				for digit := range maxDigits {
					sums[s][digit][row+i] += int32(uint16(all >> (16 * digit)))
				}
			}
		}
	}
}
