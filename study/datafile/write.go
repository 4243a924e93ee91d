package datafile

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/spinwalk/spinwalk/internal/atomicfile"
	"github.com/spinwalk/spinwalk/internal/npy"
)

// WriteArray replaces a file by a .npy array of the given shape, in C order.
func WriteArray[T int8 | int32 | float32](path string, values []T, shape ...int) error {
	return atomicfile.Stream(path, newOutputArray(values, shape...).write)
}

// WriteMatrix replaces a file by a .npy array of n rows of n values.
func WriteMatrix(path string, n int, row func(i int) []float32) error {
	return atomicfile.Stream(path, newArrayOfRows(n, row, n, n).write)
}

// An outputArray is the bytes of some numbers, with NumPy's name for their type.
type outputArray struct {
	dtype string
	parts [][]byte
	shape []int
}

func newOutputArray[T int8 | uint8 | int32 | float32](values []T, shape ...int) outputArray {
	dtypes := map[string]string{"int8": "|i1", "uint8": "|u1", "int32": "<i4", "float32": "<f4"}
	return outputArray{dtypes[fmt.Sprintf("%T", T(0))], [][]byte{npy.Bytes(values)}, shape}
}

// newArrayOfRows does not copy the rows.
func newArrayOfRows(count int, row func(i int) []float32, shape ...int) outputArray {
	a := outputArray{dtype: "<f4", shape: shape}
	for i := range count {
		a.parts = append(a.parts, npy.Bytes(row(i)))
	}
	return a
}

func (a outputArray) write(w io.Writer) error {
	_, err := w.Write(npy.Header(a.dtype, a.shape...))
	for k := 0; k < len(a.parts) && err == nil; k++ {
		_, err = w.Write(a.parts[k])
	}
	return err
}

// newStringArray returns an array of NumPy's strings, which are padded UTF-32.
func newStringArray(texts []string) outputArray {
	longest := 1
	for _, text := range texts {
		longest = max(longest, utf8.RuneCountInString(text))
	}
	characters := make([]rune, len(texts)*longest)
	for k, text := range texts {
		copy(characters[k*longest:], []rune(text))
	}
	return outputArray{fmt.Sprint("<U", longest), [][]byte{npy.Bytes(characters)}, []int{len(texts)}}
}

type namedArray struct {
	name  string
	array outputArray
}

// writeArchive replaces a file by a .npz archive.
func writeArchive(path string, arrays []namedArray) error {
	return atomicfile.Stream(path, func(w io.Writer) error {
		z := zip.NewWriter(w)
		// Searching signs for long matches takes ten times as long, and saves little.
		z.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(w, flate.BestSpeed)
		})
		for _, a := range arrays {
			header := &zip.FileHeader{Name: a.name + ".npy", Method: zip.Deflate}
			if a.array.dtype == "<f4" {
				header.Method = zip.Store // Inflating photographs would take far longer than recalling one.
			}
			entry, err := z.CreateHeader(header)
			if err != nil {
				return err
			}
			if err := a.array.write(entry); err != nil {
				return err
			}
		}
		return z.Close()
	})
}
