package datafile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// An array is a stream of values whose header has been read.
type array struct {
	*bufio.Reader
	kind    byte // NumPy's: b, i, u or f for numbers, and U or S for strings
	size    int  // of a value, in bytes
	order   binary.ByteOrder
	shape   []int
	fortran bool
	count   int
}

// setShape checks a shape against the limits.
func (a *array) setShape(shape []int) error {
	a.shape = shape
	a.count = 1
	for _, length := range shape {
		if length < 1 {
			return fmt.Errorf("the array is empty: its shape is %v", shape)
		}
		if length > MaxBytes/a.size/a.count {
			return fmt.Errorf("the array's shape is %v, so %w", shape, errTooLarge)
		}
		a.count *= length
	}
	return nil
}

func (a *array) holdsStrings() bool { return a.kind == 'U' || a.kind == 'S' }

// strides returns how many values lie between neighbours along each axis.
func (a *array) strides() []int {
	strides := make([]int, len(a.shape))
	stride := 1
	for k := range a.shape {
		if !a.fortran {
			k = len(a.shape) - 1 - k
		}
		strides[k] = stride
		stride *= a.shape[k]
	}
	return strides
}

// text decodes the first value of data as a cell of a table would hold it.
func (a *array) text(data []byte) string {
	switch a.kind {
	case 'S':
		return strings.TrimRight(string(data[:a.size]), "\x00")
	case 'U':
		characters := make([]rune, a.size/4)
		for i := range characters {
			characters[i] = rune(a.order.Uint32(data[4*i:]))
		}
		return strings.TrimRight(string(characters), "\x00")
	}
	return strconv.FormatFloat(a.value(data), 'f', -1, 64)
}

// chunks calls use with the bytes of all values, from the given index on. All chunks but the last
// hold a multiple of 64 values, unless those are strings.
func (a *array) chunks(use func(first int, data []byte) error) error {
	chunk := make([]byte, min(a.count, max(1, 1<<18/a.size))*a.size)
	for first := 0; first < a.count; first += len(chunk) / a.size {
		data := chunk[:min(len(chunk), (a.count-first)*a.size)]
		if _, err := io.ReadFull(a, data); err != nil {
			return err
		}
		if err := use(first, data); err != nil {
			return err
		}
	}
	// Reading to the end also makes gzip and zip test their checksums.
	_, err := a.ReadByte()
	if err == nil {
		return errors.New("more data follows the array; save each array to a file of its own")
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// values decodes all values of data, into the given memory if that suffices.
func (a *array) values(memory []float64, data []byte) []float64 {
	values := buffer.Resized(memory, len(data)/a.size)
	isNativeFloat := a.kind == 'f' && a.order == binary.LittleEndian
	switch {
	case isNativeFloat && a.size == 4:
		for k, value := range buffer.Reinterpret[float32](data) {
			values[k] = float64(value)
		}
	case isNativeFloat && a.size == 8:
		copy(values, buffer.Reinterpret[float64](data))
	default:
		for k := range values {
			values[k] = a.value(data[k*a.size:])
		}
	}
	return values
}

// readWeights fills dst with all values, in the order of the stream. They must be finite, and not huge.
func (a *array) readWeights(dst []float32) error {
	var values []float64
	return a.chunks(func(first int, data []byte) error {
		values = a.values(values, data)
		part := dst[first:][:len(values)]
		for k, value := range values {
			if !isWeight(value) {
				return notAWeight(a.place(first+k), value)
			}
			part[k] = float32(value)
		}
		return nil
	})
}

// value decodes the first value of data.
func (a *array) value(data []byte) float64 {
	raw := uint64(data[0])
	switch a.size {
	case 2:
		raw = uint64(a.order.Uint16(data))
	case 4:
		raw = uint64(a.order.Uint32(data))
	case 8:
		raw = a.order.Uint64(data)
	}
	switch {
	case a.kind == 'i':
		unused := 64 - 8*a.size
		return float64(int64(raw<<unused) >> unused)
	case a.kind != 'f':
		return float64(raw)
	case a.size == 2:
		return half(uint16(raw))
	case a.size == 4:
		return float64(math.Float32frombits(uint32(raw)))
	}
	return math.Float64frombits(raw)
}

// half decodes IEEE 754 binary16.
func half(raw uint16) float64 {
	sign := 1 - 2*float64(raw>>15)
	exponent := int(raw >> 10 & 31)
	fraction := float64(raw & 1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// place names the value at an index of the stream, as NumPy would subscript it.
func (a *array) place(index int) string {
	subscripts := make([]int, len(a.shape))
	for k, stride := range a.strides() {
		subscripts[k] = index / stride % a.shape[k]
	}
	if len(subscripts) == 2 {
		return "row " + strconv.Itoa(subscripts[0]) + ", column " + strconv.Itoa(subscripts[1])
	}
	return fmt.Sprint("element ", subscripts)
}
