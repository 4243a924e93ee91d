package datafile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// ReadMatrix reads the N×N weights of a network from a text or an array. Of several arrays it takes the one called
// weights, W, J or matrix, or the only square one. It holds nothing but the result.
func ReadMatrix(path string) (matrix *model.Weights, err error) {
	err = open(path, nil, func(in *source) error {
		kind, err := formatOf(in)
		switch {
		case err != nil:
			return err
		case kind == pictureFormat:
			return errors.New("it is a picture, but a matrix must be a text, .npy, .npz or JSON")
		case kind == textFormat:
			t := newText(in)
			matrix, err = t.readMatrix()
			return t.finish(err)
		}
		z, err := openArrays(in, kind)
		if err != nil {
			return err
		}
		name, err := z.matrixName()
		if err != nil {
			return err
		}
		return z.read(name, func(a *array) (err error) {
			matrix, err = a.readMatrix()
			return err
		})
	})
	return matrix, err
}

func isSquare(shape []int) bool { return len(shape) == 2 && shape[0] == shape[1] }

func (z *archive) matrixName() (string, error) {
	if name := z.find("weights", "w", "j", "matrix"); name != "" {
		return name, nil
	}
	if len(z.names) == 1 {
		return z.names[0], nil
	}
	square := slices.DeleteFunc(slices.Clone(z.names), func(name string) bool { return !isSquare(z.shape(name)) })
	if len(square) != 1 {
		return "", fmt.Errorf("it is unclear which of the arrays %s is the matrix: call it weights", z.describe())
	}
	return square[0], nil
}

func newMatrix(n int) (*model.Weights, error) {
	if n < 2 || n > model.MaxMatrixNeurons {
		return nil, fmt.Errorf("its rows have %d values, but N must be from 2 to %d", n, model.MaxMatrixNeurons)
	}
	if err := checkMemory("the matrix", 4*n*n); err != nil {
		return nil, err
	}
	return model.ZeroWeights(n), nil
}

func isWeight(value float64) bool { return math.Abs(value) <= model.MaxWeight }

func notAWeight(place string, value any) error {
	return fmt.Errorf("%s is %v, but must be a finite number from %g to %g",
		place, value, -model.MaxWeight, model.MaxWeight)
}

func (a *array) readMatrix() (*model.Weights, error) {
	if !isSquare(a.shape) || a.holdsStrings() {
		return nil, fmt.Errorf("the array's shape is %v, but it must be N×N numbers", a.shape)
	}
	n := a.shape[0]
	matrix, err := newMatrix(n)
	if err != nil {
		return nil, err
	}
	// The rows lie one after another.
	if err := a.readWeights(matrix.Row(0)[:n*n]); err != nil {
		return nil, err
	}
	for i := 0; a.fortran && i < n; i++ {
		for j := range i {
			matrix.Row(i)[j], matrix.Row(j)[i] = matrix.Row(j)[i], matrix.Row(i)[j]
		}
	}
	return matrix, nil
}

func (t *text) readMatrix() (*model.Weights, error) {
	h, err := t.readHead("", false)
	if err != nil {
		return nil, err
	}
	c, err := h.findColumns(columnChoice{label: NoLabel})
	if err != nil {
		return nil, err
	}
	n := len(c.values)
	matrix, err := newMatrix(n)
	if err != nil {
		return nil, err
	}
	cutter := newSplitter(h.separator)
	rows := 0
	for l, ok := t.nextRow(); ok; l, ok = t.nextRow() {
		if rows == n {
			return nil, fmt.Errorf("line %d is one row too many for a matrix of %d columns", l.number, n)
		}
		cells, err := c.cellsOf(l, cutter)
		if err != nil {
			return nil, err
		}
		for j, column := range c.values {
			value, isNumber := Number(cells[column])
			if !isNumber || !isWeight(value) {
				return nil, notAWeight(cellPlace(l.number, column), fmt.Sprintf("%.30q", cells[column]))
			}
			matrix.Row(rows)[j] = float32(value)
		}
		rows++
	}
	if rows < n {
		return nil, fmt.Errorf("it has %d rows of %d values, but must be N×N", rows, n)
	}
	return matrix, nil
}
