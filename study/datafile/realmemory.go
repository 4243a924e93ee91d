package datafile

import (
	"errors"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// rangeName is the array that only a memory of real values has.
const rangeName = "range"

// RealPatterns are patterns of real values, such as grey or colour pictures.
type RealPatterns struct {
	// Rows holds the patterns, with the channels of a pixel side by side.
	Rows [][]float32
	// Channels is 3 for red, green and blue, and 1 otherwise.
	Channels int
	// Black and White are the ends of the scale. Values may lie beyond them.
	Black, White float32
}

// Empty returns no patterns on the same scale. That of nil is set by the first file that is appended.
func (p *RealPatterns) Empty() *RealPatterns {
	if p == nil {
		return &RealPatterns{Channels: 1}
	}
	return &RealPatterns{Channels: 1, Black: p.Black, White: p.White}
}

// SetChannels turns grey patterns into colour, or coloured ones into their brightness.
func (p *RealPatterns) SetChannels(channels int) {
	for mu, row := range p.Rows {
		p.Rows[mu] = withChannels(row, p.Channels, channels)
	}
	p.Channels = channels
}

func withChannels(row []float32, from, to int) []float32 {
	if from == to {
		return row
	}
	changed := make([]float32, 0, len(row)/from*to)
	for pixel := range slices.Chunk(row, from) {
		if from == 1 {
			changed = append(changed, pixel[0], pixel[0], pixel[0])
		} else {
			changed = append(changed, float32((299*float64(pixel[0])+587*float64(pixel[1])+114*float64(pixel[2]))/1000))
		}
	}
	return changed
}

func (m *Memory) readReal(z *archive) error {
	m.Real = &RealPatterns{Channels: 1}
	err := z.read(rangeName, func(a *array) error {
		ends, err := a.floats()
		if err != nil {
			return err
		}
		if len(ends) != 2 || ends[0] >= ends[1] {
			return errors.New("it must be two rising values")
		}
		m.Real.Black, m.Real.White = ends[0], ends[1]
		return nil
	})
	if err != nil {
		return err
	}
	return z.read("patterns", func(a *array) error {
		switch {
		case len(a.shape) == 4 && a.shape[3] == 3:
			m.Real.Channels = 3
			m.Width = a.shape[2]
		case len(a.shape) == 3:
			m.Width = a.shape[2]
		case len(a.shape) != 2:
			return errors.New("these are no patterns")
		}
		values, err := a.floats()
		if err != nil {
			return err
		}
		length := a.count / a.shape[0]
		m.N = length / m.Real.Channels
		m.Real.Rows = slices.Collect(slices.Chunk(values, length))
		return nil
	})
}

// floats returns the values of an array in C order, whatever order the file has.
func (a *array) floats() ([]float32, error) {
	if a.holdsStrings() {
		return nil, errors.New("the array holds strings, but must hold numbers")
	}
	if err := checkMemory("the array", 8*a.count); err != nil {
		return nil, err
	}
	values := buffer.Aligned[float32](a.count)
	if err := a.readWeights(values); err != nil || !a.fortran {
		return values, err
	}
	ordered := make([]float32, a.count)
	for k, value := range values {
		ordered[a.indexInCOrder(k)] = value
	}
	return ordered, nil
}

// indexInCOrder returns where the value at an index of a Fortran array would stand if the last axis varied fastest.
func (a *array) indexInCOrder(index int) int {
	place := 0
	for _, length := range a.shape {
		place = place*length + index%length
		index /= length
	}
	return place
}

// addReal is [Memory.Add] for real values, which must have the scale of those that the memory has.
func (m *Memory) addReal(more *Memory) (added int) {
	if m.Real == nil {
		m.Real = more.Real.Empty()
	}
	m.Real.SetChannels(max(m.Real.Channels, more.Real.Channels))
	more.Real.SetChannels(m.Real.Channels)
	known := map[uint64][][]float32{}
	for _, row := range m.Real.Rows {
		key := hashOf(row)
		known[key] = append(known[key], row)
	}
	for mu, row := range more.Real.Rows {
		key := hashOf(row)
		if slices.ContainsFunc(known[key], func(other []float32) bool { return slices.Equal(other, row) }) {
			continue
		}
		known[key] = append(known[key], row)
		m.Real.Rows = append(m.Real.Rows, row)
		m.Names = append(m.Names, more.Names[mu])
		added++
	}
	return added
}

func hashOf(row []float32) (hash uint64) {
	const prime = 1099511628211
	for _, value := range row {
		// Adding 0 turns −0 into 0, which it equals.
		hash = hash*prime + uint64(math.Float32bits(value+0))
	}
	return hash
}
