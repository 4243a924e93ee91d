package spiking

import (
	"unsafe"

	"github.com/spinwalk/spinwalk/gpu/internal/device"
	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/model"
)

const noiseTableBytes = int(unsafe.Sizeof(noiseTable{}))

// A layout places the arrays of a batch, from offset 0 on. Units share their tables, which so stay in the cache.
type layout struct {
	device.Layout
	// tables has the offset of each table by its key.
	tables map[any]int
}

// These are the keys of the tables that units share.
type (
	gaussianKey struct{}
	gatesKey    model.TimeStep
	drivesKey   *model.RandomNetwork
)

// place makes room for an array, and sets its offset.
func place[T any](l *layout, offset *device.Offset[T], count int) {
	*offset = device.Offset[T](l.Add(count * device.SizeOf[T]()))
}

// placeShared sets the offset of the table with that key. It reports whether the caller is the first to ask for the
// table, and so must fill it in.
func placeShared[T any](l *layout, key any, offset *device.Offset[T], count int) (isFirst bool) {
	if known, ok := l.tables[key]; ok {
		*offset = device.Offset[T](known)
		return false
	}
	place(l, offset, count)
	l.tables[key] = int(*offset)
	return true
}

// A stretch is the host's copy of a part of a batch.
type stretch struct {
	start int
	bytes []byte
}

func newStretch(start, end int) stretch { return stretch{start: start, bytes: make([]byte, end-start)} }

// arrayIn returns an array that lies in a stretch.
func arrayIn[T any](s stretch, offset device.Offset[T], count int) []T {
	return buffer.Reinterpret[T](s.bytes[int(offset)-s.start:][:count*device.SizeOf[T]()])
}
