// Package npy writes the header of NumPy's .npy format, version 1.0, for any type and shape.
package npy

import (
	"fmt"
	"strings"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// HeaderSize leaves room for the shape of any array that fits a disk, so an array can grow in place.
const HeaderSize = 128

// Header returns the header of an array in C order, with a type such as "|i1".
func Header(dtype string, shape ...int) []byte {
	const magic = "\x93NUMPY\x01\x00"
	const length = HeaderSize - len(magic) - 2
	sizes := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		sizes += ","
	}
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sizes)
	return fmt.Appendf(append([]byte(magic), byte(length), 0), "%-*s\n", length-1, dictionary)
}

// Bytes returns numbers as they stand in an array, without a copy. Every supported processor is little-endian.
func Bytes[T int8 | uint8 | int32 | uint64 | float32](values []T) []byte {
	return buffer.Reinterpret[byte](values)
}
