package datafile

import (
	"encoding/binary"
	"fmt"

	"github.com/spinwalk/spinwalk/internal/atomicfile"
	"github.com/spinwalk/spinwalk/internal/npy"
)

// WriteArray replaces a file by a .npy array of the given shape, in C order.
func WriteArray[T int8 | int32 | float32](path string, values []T, shape ...int) error {
	data, err := encodeArray(values, shape...)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

func encodeArray[T int8 | uint8 | int32 | float32](values []T, shape ...int) ([]byte, error) {
	dtype := map[string]string{"int8": "|i1", "uint8": "|u1", "int32": "<i4", "float32": "<f4"}[fmt.Sprintf("%T", T(0))]
	return binary.Append(npy.Header(dtype, shape...), binary.LittleEndian, values)
}
