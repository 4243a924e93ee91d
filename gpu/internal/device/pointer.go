package device

import (
	"unsafe"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
)

// A Pointer is the address of an array of T in a card's memory. T must hold no Go pointers.
type Pointer[T any] uint64

// Plus returns the address of the element with that index.
func (p Pointer[T]) Plus(index int) Pointer[T] { return p + Pointer[T](index*SizeOf[T]()) }

// An Offset is the place of an array of T within an allocation, in bytes. Records in memory hold offsets in place of
// pointers, because the compiler could not know that a pointer from there is one to global memory.
type Offset[T any] uint64

// A Quad is 128 packed values, the widest load of one thread.
type Quad [4]uint32

// The size of a [Quad].
const (
	QuadBits  = 128
	QuadBytes = 16
	QuadWords = 2 // of 64 bits, as in model.Bits
)

// SizeOf returns the bytes of a T.
func SizeOf[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

// cacheLineBytes is the alignment of every array.
const cacheLineBytes = 128

// A Layout places arrays one after another, each at the start of a cache line. The zero value starts at address 0.
type Layout struct{ next uint64 }

// End returns the address at which the next array would start.
func (l *Layout) End() Pointer[byte] { return Pointer[byte](l.next) }

// Add makes room for that many bytes, and returns their address.
func (l *Layout) Add(bytes int) int {
	address := l.next
	l.next += uint64(whole.CeilDiv(bytes, cacheLineBytes) * cacheLineBytes)
	return int(address)
}

// Place makes room for an array, and sets its pointer.
func Place[T any](l *Layout, pointer *Pointer[T], count int) {
	*pointer = Pointer[T](l.Add(count * SizeOf[T]()))
}

// Upload copies values to the card. Like [Download] and [Zero], it waits for all earlier launches.
func Upload[T any](s *Session, to Pointer[T], values []T) error {
	return s.card.Upload(uint64(to), buffer.Reinterpret[byte](values))
}

// Download fills values from the card.
func Download[T any](s *Session, values []T, from Pointer[T]) error {
	return s.card.Download(buffer.Reinterpret[byte](values), uint64(from))
}

// DownloadOne returns one value from the card.
func DownloadOne[T any](s *Session, from Pointer[T]) (T, error) {
	values := make([]T, 1)
	err := Download(s, values, from)
	return values[0], err
}

// Zero clears the card's memory from one address up to another.
func Zero[T, U any](s *Session, from Pointer[T], to Pointer[U]) error {
	return s.card.Zero(uint64(from), int64(to)-int64(from))
}

// PaddedRows returns patterns one after another, each padded with zeros to whole quads.
func PaddedRows(patterns *model.Patterns) []Quad {
	stride := QuadWords * whole.CeilDiv(patterns.N, QuadBits)
	words := make([]uint64, len(patterns.Rows)*stride)
	for mu, row := range patterns.Rows {
		copy(words[mu*stride:], row)
	}
	return buffer.Reinterpret[Quad](words)
}
