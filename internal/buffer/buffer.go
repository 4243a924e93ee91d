// Package buffer provides slices for inner loops: reused from seed to seed, aligned, or seen as another type.
package buffer

import (
	"slices"
	"unsafe"
)

const cacheLine = 64

// Resized returns a slice of n elements with whatever they held, in the old memory if that suffices.
func Resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// Zeroed returns a slice of n zeros, in the old memory if that suffices.
func Zeroed[T any](old []T, n int) []T {
	fresh := Resized(old, n)
	clear(fresh)
	return fresh
}

// Aligned returns n zeros that start at a cache line. The type must hold no pointers.
func Aligned[T any](n int) []T {
	var element T
	bytes := make([]byte, n*int(unsafe.Sizeof(element))+cacheLine)
	adviseHugePages(bytes)
	skip := -uintptr(unsafe.Pointer(&bytes[0])) % cacheLine
	return unsafe.Slice((*T)(unsafe.Pointer(&bytes[skip])), n)
}

// Reinterpret views the memory of a slice as elements of another type. Neither may hold pointers.
func Reinterpret[To, From any](values []From) []To {
	var to To
	var from From
	count := len(values) * int(unsafe.Sizeof(from)) / int(unsafe.Sizeof(to))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&values[0])), count)
}
