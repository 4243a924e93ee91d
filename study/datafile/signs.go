package datafile

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/bitmatrix"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
)

// readSigns reads one pattern, a pattern in each row, or a stack of pictures. The shape has up to three axes.
func (a *array) readSigns(shape []int) (*Set, error) {
	set := new(Set)
	rows := 1
	if len(shape) > 1 {
		rows = shape[0]
	}
	if len(shape) == 3 {
		set.Width = shape[2]
		set.mayBeStack = len(a.shape) == 3
	}
	if err := checkRows(rows, a.count/rows); err != nil {
		return nil, err
	}
	stream, err := a.pack()
	if err != nil {
		return nil, err
	}
	set.Patterns = newPatterns(rows, a.count/rows)
	if a.fortran {
		fillFromFortranOrder(set, stream)
	} else {
		fillFromStream(set.Patterns, stream)
	}
	return set, nil
}

// fillFromStream fills the rows one after the other, from a stream that has a spare word at its end.
func fillFromStream(p model.Patterns, stream model.Bits) {
	for mu, row := range p.Rows {
		for k := range row {
			row[k] = bitsAt(stream, mu*p.N+64*k, p.N-64*k)
		}
	}
}

// bitsAt returns up to 64 bits of a stream that has a spare word at its end.
func bitsAt(stream model.Bits, at, count int) uint64 {
	return (stream[at/64]>>(at%64) | stream[at/64+1]<<1<<(63-at%64)) & (1<<min(count, 64) - 1)
}

// fillFromFortranOrder fills the rows from a stream in which the first subscript runs fastest.
func fillFromFortranOrder(set *Set, stream model.Bits) {
	rows, width := len(set.Rows), max(1, set.Width)
	for k := range packed.Words(set.N) {
		for first := 0; first < rows; first += 64 {
			var tile [64]uint64
			for j := range min(64, set.N-64*k) {
				i := 64*k + j
				tile[j] = bitsAt(stream, (i%width*(set.N/width)+i/width)*rows+first, rows-first)
			}
			bitmatrix.Transpose(&tile)
			for mu, word := range tile[:min(64, rows-first)] {
				set.Rows[first+mu][k] = word
			}
		}
	}
}

// pack returns a bit for each value, in the file's order. It grows with the data that is really
// there, whatever the header claims.
func (a *array) pack() (model.Bits, error) {
	var stream model.Bits
	var code coding
	low := 0.0
	err := a.chunks(func(first int, data []byte) error {
		// The fast loops know 1 and one other value. A chunk that has more is read value by value.
		var known bool
		from := len(stream)
		if need := len(data)/a.size/64 + 2; from+need > cap(stream) {
			stream = slices.Grow(stream, min(7*from+need, a.count/64+2-from))
		}
		stream, known = a.packKnown(stream, data, low)
		if known && code != (coding{}) {
			return nil
		}
		clear(stream[from:])
		for k := range len(data) / a.size {
			value := a.value(data[k*a.size:])
			if value == 1 {
				stream.Flip(first + k)
				continue
			}
			if err := code.see(value, func() string { return a.place(first + k) }); err != nil {
				return err
			}
			low = value
		}
		return nil
	})
	return append(stream, 0), err
}

// packKnown appends the bits of data, and reports whether all its values are 1 or low.
func (a *array) packKnown(stream model.Bits, data []byte, low float64) (model.Bits, bool) {
	one, other := a.encode(1), a.encode(low)
	switch a.size {
	case 2:
		return packValues[uint16](stream, data, one, other)
	case 4:
		return packValues[uint32](stream, data, one, other)
	case 8:
		return packValues[uint64](stream, data, one, other)
	}
	// Eight bytes at a time. Bit 0 tells 1 from 0, and bit 1 tells it from -1.
	const each = 0x0101010101010101
	whole := len(data) &^ 63
	lows := uint64(other[0]) * each
	tellingBit := other[0] & 1
	var stray uint64
	for at := 0; at < whole; at += 64 {
		var word uint64
		for k, block := 0, (*[64]byte)(data[at:]); k < 64; k += 8 {
			differ := binary.LittleEndian.Uint64(block[k:]) ^ lows
			ones := differ >> tellingBit & each
			stray |= differ ^ ones*uint64(other[0]^1)
			word |= ones * 0x0102040810204080 >> 56 << k
		}
		stream = append(stream, word)
	}
	stream, known := packValues[uint8](stream, data[whole:], one, other)
	return stream, known && stray == 0
}

// unsigned has a type for each size of value.
type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

func packValues[T unsigned](stream model.Bits, data, one, other []byte) (model.Bits, bool) {
	as := buffer.Reinterpret[T, byte]
	high, low := as(one)[0], as(other)[0]
	var stray T
	for values := as(data); len(values) > 0; values = values[min(64, len(values)):] {
		var word uint64
		for k, value := range values[:min(64, len(values))] {
			var bit T
			if value == high {
				bit = 1
			}
			word |= uint64(bit) << (k & 63)
			stray |= (value ^ low) & (bit - 1)
		}
		stream = append(stream, word)
	}
	return stream, stray == 0
}

// encode returns the bytes of 1, 0 or -1 in the array's type.
func (a *array) encode(value float64) []byte {
	var raw uint64
	switch {
	case a.kind != 'f':
		raw = uint64(int64(value))
	case a.size == 2:
		raw = map[float64]uint64{1: 0x3C00, -1: 0xBC00}[value]
	case a.size == 4:
		raw = uint64(math.Float32bits(float32(value)))
	default:
		raw = math.Float64bits(value)
	}
	data := make([]byte, 8)
	a.order.PutUint64(data, raw)
	if a.order == binary.BigEndian {
		copy(data, data[8-a.size:])
	}
	return data[:a.size]
}
