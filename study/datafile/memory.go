package datafile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spinwalk/spinwalk/internal/atomicfile"
	"github.com/spinwalk/spinwalk/model"
)

const (
	memoryVersionName = "spinwalk_memory_version"
	// Version 2 added real values and the order. A memory without them is still written as version 1.
	memoryVersion = 2
)

// A Memory is what a Hopfield network has stored. The weights follow from it.
type Memory struct {
	// Patterns has no rows if the memory has real values. N is then the number of pixels.
	model.Patterns
	// Real is nil if the patterns are ±1.
	Real *RealPatterns
	// Width is the length of a row of pixels if the patterns are pictures, and 0 otherwise.
	Width int
	// Names has one line of text for each pattern.
	Names []string
	Rule  string
	// Order is that of the dense rule, a whole number or "exp". It is empty under other rules.
	Order string
}

// ReadMemory reads what [Memory.Write] wrote.
func ReadMemory(path string) (*Memory, error) {
	m := new(Memory)
	err := open(path, nil, func(in *source) error {
		notOne := errors.New("this is not a memory that hopfield store wrote")
		if !bytes.HasPrefix(in.head(), []byte("PK")) {
			return notOne
		}
		z, err := openZip(in)
		if err != nil {
			return err
		}
		if !z.has(memoryVersionName) {
			return notOne
		}
		return m.read(z)
	})
	return m, err
}

func (m *Memory) read(z *archive) error {
	if err := z.checkVersion(memoryVersionName, memoryVersion); err != nil {
		return err
	}
	readPatterns := m.readSigns
	if z.has(rangeName) {
		readPatterns = m.readReal
	}
	if err := readPatterns(z); err != nil {
		return err
	}
	names, err := z.text("names")
	if err != nil {
		return err
	}
	m.Names = strings.Split(names, "\n")
	if len(m.Names) != m.Len() {
		return fmt.Errorf("it has %d names for %d patterns", len(m.Names), m.Len())
	}
	m.Rule, err = z.text("rule")
	if err == nil && z.has("order") {
		m.Order, err = z.text("order")
	}
	return err
}

func (m *Memory) readSigns(z *archive) error {
	return z.read("patterns", func(a *array) error {
		if a.holdsStrings() || len(a.shape) > 3 {
			return errors.New("these are no patterns")
		}
		set, err := a.readSigns(a.shape)
		if err != nil {
			return err
		}
		m.Patterns = set.Patterns
		m.Width = set.Width
		return nil
	})
}

// Len returns the number of patterns.
func (m *Memory) Len() int {
	if m.Real != nil {
		return len(m.Real.Rows)
	}
	return len(m.Rows)
}

// text reads an array of UTF-8 bytes.
func (z *archive) text(name string) (string, error) {
	var text []byte
	err := z.read(name, func(a *array) (err error) {
		text, err = readAll(a)
		return err
	})
	return string(text), err
}

// Add appends the patterns that the memory lacks, and returns their number. They must be as long as
// those that it has.
func (m *Memory) Add(more *Memory) (added int) {
	m.N = more.N
	m.Width = cmp.Or(m.Width, more.Width)
	if more.Real != nil {
		return m.addReal(more)
	}
	known := map[string]bool{}
	for _, row := range m.Rows {
		known[fmt.Sprint(row)] = true
	}
	for mu, row := range more.Rows {
		if key := fmt.Sprint(row); !known[key] {
			known[key] = true
			m.Rows = append(m.Rows, row)
			m.Names = append(m.Names, more.Names[mu])
			added++
		}
	}
	return added
}

// Shape returns the shape of the patterns as an array.
func (m *Memory) Shape() []int {
	switch {
	case m.Width == 0:
		return []int{m.Len(), m.N}
	case m.Real != nil && m.Real.Channels > 1:
		return []int{m.Len(), m.N / m.Width, m.Width, m.Real.Channels}
	}
	return []int{m.Len(), m.N / m.Width, m.Width}
}

func (m *Memory) patternArray() outputArray {
	if m.Real != nil {
		return newArrayOfRows(m.Len(), func(mu int) []float32 { return m.Real.Rows[mu] }, m.Shape()...)
	}
	return newOutputArray(m.Dense().Int8s(), m.Shape()...)
}

// WritePatterns replaces a file by the patterns alone, as a .npy array.
func (m *Memory) WritePatterns(path string) error {
	return atomicfile.Stream(path, m.patternArray().write)
}

// Write replaces a file by the memory, as a .npz archive.
func (m *Memory) Write(path string) error {
	version := int32(1)
	if m.Real != nil || m.Order != "" {
		version = memoryVersion
	}
	if m.Real != nil && 4*m.Len()*m.N*m.Real.Channels > MaxBytes {
		return model.Invalid("%d such patterns are past the limit of %d GiB for a memory", m.Len(), MaxBytes>>30)
	}
	arrays := []namedArray{
		{memoryVersionName, newOutputArray([]int32{version})},
		{"patterns", m.patternArray()},
		{"names", newTextArray(strings.Join(m.Names, "\n"))},
		{"rule", newTextArray(m.Rule)},
	}
	if m.Order != "" {
		arrays = append(arrays, namedArray{"order", newTextArray(m.Order)})
	}
	if m.Real != nil {
		arrays = append(arrays, namedArray{rangeName, newOutputArray([]float32{m.Real.Black, m.Real.White}, 2)})
	}
	return writeArchive(path, arrays)
}

func newTextArray(text string) outputArray { return newOutputArray([]byte(text), len(text)) }
