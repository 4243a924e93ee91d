package datafile

import (
	"context"
	"io"

	"github.com/spinwalk/spinwalk/internal/npy"
	"github.com/spinwalk/spinwalk/internal/packed"
	"github.com/spinwalk/spinwalk/model"
)

// MaxWrittenSigns limits an array of drawn patterns, so that a slip in an option does not fill the disk.
const MaxWrittenSigns = 1 << 33

// CheckSignsShape returns a [model.InputError] if an array has more than [MaxWrittenSigns] values.
func CheckSignsShape(shape ...int) error {
	values := 1.0
	for _, size := range shape {
		values *= float64(size)
	}
	if values > MaxWrittenSigns {
		return model.Invalid("the patterns would take %.3g GiB, past the limit of %d: save fewer seeds at a time",
			values/(1<<30), MaxWrittenSigns>>30)
	}
	return nil
}

// WriteSigns writes a .npy array of int8 ±1, which need not fit in memory. Its vectors run along the last size of the
// shape, and draw writes vector k into dst.
func WriteSigns(ctx context.Context, w io.Writer, shape []int, draw func(dst model.Bits, k int)) error {
	if _, err := w.Write(npy.Header("|i1", shape...)); err != nil {
		return err
	}
	n := shape[len(shape)-1]
	vectors := 1
	for _, size := range shape[:len(shape)-1] {
		vectors *= size
	}
	vector := packed.New(n)
	for k := range vectors {
		if err := ctx.Err(); err != nil {
			return err
		}
		draw(vector, k)
		if _, err := w.Write(npy.Bytes(vector.Signs(n))); err != nil {
			return err
		}
	}
	return nil
}
