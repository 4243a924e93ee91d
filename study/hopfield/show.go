package hopfield

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/spinwalk/spinwalk/internal/hopfield/linear"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/datafile"
	"github.com/spinwalk/spinwalk/study/figure"
	"github.com/spinwalk/spinwalk/study/table"
)

// The most patterns that a figure shows as pictures, and the most rows of a matrix in it.
const (
	MostPictures = 56
	mostRows     = 640
)

// An Inside is what there is to see in a valid [Network] that has patterns.
type Inside struct {
	Network
	// Overlaps holds that of each pattern with each, row by row.
	Overlaps []float32
}

// LookInside measures the overlaps between the patterns.
func LookInside(ctx context.Context, n Network) (*Inside, error) {
	count := n.Len()
	if count > model.MaxMatrixNeurons {
		return nil, model.Invalid("the memory has %d patterns, but their overlaps are held only for up to %d",
			count, model.MaxMatrixNeurons)
	}
	// The products of real values are summed as float64.
	bytes := 8 * count * count
	if err := ram.AtHand().Check("the overlaps", int64(bytes)); err != nil {
		return nil, err
	}
	if n.Real != nil {
		correlations, err := linear.Fastest().Correlations(ctx, n.Real.Rows)
		return &Inside{n, correlations}, err
	}
	overlaps := make([]float32, 0, count*count)
	for mu := 0; mu < count && ctx.Err() == nil; mu++ {
		for _, overlap := range n.overlaps(stateOf(n.Memory, mu)) {
			overlaps = append(overlaps, float32(overlap))
		}
	}
	return &Inside{n, overlaps}, ctx.Err()
}

// Table has a row for each pattern.
func (in *Inside) Table() (rows table.Table) {
	for mu, name := range in.Names {
		pattern := stateOf(in.Memory, mu)
		var closest, overlap any
		if nu := in.mostAlike(mu); nu >= 0 {
			closest, overlap = in.Names[nu], in.overlap(stateOf(in.Memory, nu), pattern)
		}
		mean := float64(2*pattern.Packed.Count()-in.N) / float64(in.N)
		if in.Real != nil {
			mean = linear.Mean(pattern.Values)
		}
		rows = append(rows, table.Record{
			{Name: "pattern", Value: mu},
			{Name: "name", Value: name},
			{Name: "mean", Value: mean},
			{Name: "closest", Value: closest},
			{Name: "overlap", Value: overlap},
		})
	}
	return rows
}

// mostAlike returns the other pattern whose overlap with mu is largest in size, or −1 if there is none.
func (in *Inside) mostAlike(mu int) int {
	closest, largest := -1, -1.0
	for nu, overlap := range in.Overlaps[mu*in.Len():][:in.Len()] {
		if size := math.Abs(float64(overlap)); nu != mu && size > largest {
			closest, largest = nu, size
		}
	}
	return closest
}

// HasWeights reports whether the rule couples the neurons in pairs.
func (n Network) HasWeights() bool {
	return slices.Contains([]model.Rule{model.Hebb, model.Storkey, model.Projection}, model.Rule(n.Rule))
}

// CheckWeights returns a [model.InputError] if [Network.WriteWeights] cannot work.
func (n Network) CheckWeights() error {
	switch {
	case !n.HasWeights():
		return model.Invalid("the %s rule has no weights to save", n.Rule)
	case n.N > model.MaxMatrixNeurons:
		return model.Invalid("the weights of %d neurons are too many to save: the limit is %d neurons",
			n.N, model.MaxMatrixNeurons)
	}
	return ram.AtHand().Check("the weights", int64(n.N)*int64(4*n.N+16*n.Len()))
}

// WriteWeights replaces a file by the N×N weights, as a .npy array.
func (n Network) WriteWeights(ctx context.Context, path string) error {
	weights, err := n.weightsAt(ctx, 1)
	if err != nil {
		return err
	}
	return datafile.WriteMatrix(path, n.N, weights.Row)
}

// weightsAt returns the weights between evenly spaced neurons.
func (n Network) weightsAt(ctx context.Context, stride int) (linear.Symmetric, error) {
	memory, err := n.binary()
	if err != nil {
		return linear.Symmetric{}, err
	}
	return new(linear.Builder).BuildSample(ctx, linear.Fastest(), &memory, 0, stride)
}

// Figure draws the first patterns, the overlaps and the weights. Of a large matrix it shows evenly spaced rows.
func (in *Inside) Figure(ctx context.Context) (figure.Sheet, error) {
	const picturesInRow = 7
	sheet := in.sheet(in.Width)
	var pictures []figure.Picture
	for mu, name := range in.Names[:min(MostPictures, in.Len())] {
		pictures = append(pictures, stateOf(in.Memory, mu).picture(fmt.Sprint(mu, ": ", name)))
	}
	sheet.Rows = slices.Collect(slices.Chunk(pictures, picturesInRow))

	overlaps := newMatrix("overlaps between patterns", "pattern", in.Len())
	overlaps.Limit = 1
	shown := evenlySpaced(in.Len(), overlaps.Stride)
	for _, mu := range shown {
		for _, nu := range shown {
			overlaps.Values = append(overlaps.Values, in.Overlaps[mu*in.Len()+nu])
		}
	}
	sheet.Matrices = []figure.Matrix{overlaps}
	if !in.HasWeights() {
		return sheet, nil
	}

	weights := newMatrix("weights of the "+in.Rule+" rule", "neuron", in.N)
	sample, err := in.weightsAt(ctx, weights.Stride)
	if err != nil {
		return sheet, err
	}
	for i := range sample.N() {
		weights.Values = append(weights.Values, sample.Row(i)...)
	}
	weights.Limit = usualLargest(weights.Values)
	sheet.Matrices = append(sheet.Matrices, weights)
	return sheet, nil
}

func newMatrix(title, axis string, size int) figure.Matrix {
	matrix := figure.Matrix{Title: title, Axis: axis, Stride: whole.CeilDiv(size, mostRows)}
	if matrix.Stride > 1 {
		matrix.Axis += fmt.Sprintf(" (one in %d is shown)", matrix.Stride)
	}
	return matrix
}

// usualLargest returns the size that all but a hundredth of the values stay within, so that a few do not take all the
// colour. It is never 0.
func usualLargest(values []float32) float64 {
	var sizes []float64
	for _, value := range values {
		if value != 0 {
			sizes = append(sizes, math.Abs(float64(value)))
		}
	}
	if sizes == nil {
		return 1
	}
	slices.Sort(sizes)
	return stat.Quantile(0.99, stat.Empirical, sizes, nil)
}
