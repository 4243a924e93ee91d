package datafile

import (
	"fmt"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
	"github.com/spinwalk/spinwalk/model"
)

// realValues are the numbers of a table or an array. They have none for a picture or a drawing.
type realValues struct {
	// all runs through the patterns in their order, with the channels of a pixel side by side.
	all []float32
	// areBytes says that the array's type is uint8.
	areBytes bool
}

func (v *realValues) join(more realValues) {
	v.all = append(v.all, more.all...)
	v.areBytes = more.areBytes
}

func (v realValues) transposed(rows, columns int) realValues {
	turned := realValues{all: slices.Clone(v.all), areBytes: v.areBytes}
	for k, value := range v.all {
		turned.all[k%columns*rows+k/columns] = value
	}
	return turned
}

// pick keeps some columns of rows of n values.
func (v *realValues) pick(columns []int, n int) {
	var picked []float32
	for row := range slices.Chunk(v.all, n) {
		picked = append(picked, pick(row, columns)...)
	}
	v.all = picked
}

// extremes takes finite values, and so need not look for NaN as slices.Min and slices.Max do.
func extremes(values []float32) (least, most float32) {
	least, most = values[0], values[0]
	for _, value := range values {
		if value < least {
			least = value
		}
		if value > most {
			most = value
		}
	}
	return least, most
}

// ends returns the values that stand for black and white: those of a usual scale that the values fill more than half
// of, and otherwise their own least and greatest.
func (v realValues) ends() (black, white float32) {
	black, white = extremes(v.all)
	for _, usual := range []float32{1, byteSteps} {
		if black >= 0 && white <= usual && white-black > usual/2 {
			return 0, usual
		}
	}
	if black == white {
		return min(0, black), max(1, white)
	}
	return black, white
}

func (s *Set) addNumber(cell string, place func() string) error {
	value, isNumber := Number(cell)
	if !isNumber || !isWeight(value) {
		return notAWeight(place(), fmt.Sprintf("%.30q", cell))
	}
	s.values.all = append(s.values.all, float32(value))
	s.textBytes += 4
	return nil
}

// readRealArray reads one pattern, a pattern in each row, or pictures.
func (r *reader) readRealArray(a *array) (*Set, error) {
	if len(a.shape) > 2 || r.isPictureToScale(a.shape) {
		return r.readRealPictures(a)
	}
	n := a.shape[len(a.shape)-1]
	if err := checkRows(a.count/n, n); err != nil {
		return nil, err
	}
	all, err := a.floats()
	if err != nil {
		return nil, err
	}
	set := &Set{Patterns: newPatterns(a.count/n, n), values: realValues{all, a.holdsBytes()}}
	if len(r.Skip) > 0 {
		return set, set.skipColumns(r.Skip)
	}
	return set, nil
}

func (a *array) holdsBytes() bool { return a.kind == 'u' && a.size == 1 }

// isPictureToScale reports whether an array has two axes, and neither flat pictures nor those of the wanted width.
func (r *reader) isPictureToScale(shape []int) bool {
	if len(shape) != 2 || r.Height < 2 || r.Transpose || len(r.Skip) > 0 {
		return false
	}
	return shape[1] != r.pixels() && shape[1] != r.Width && looksLikePicture(shape[1], shape[0])
}

// readRealPictures keeps the size of the pictures unless another is asked for, and keeps the unit of their values.
func (r *reader) readRealPictures(a *array) (*Set, error) {
	if err := r.refuseColumns(); err != nil {
		return nil, err
	}
	if err := checkMemory("the array", a.count*(a.size+8)); err != nil {
		return nil, err
	}
	data, err := a.load()
	if err != nil {
		return nil, err
	}
	values := a.survey(data)
	if k := values.notFinite; k >= 0 {
		return nil, notAWeight(a.place(k), a.value(data[k*a.size:]))
	}
	if extreme := max(values.most, -values.least); !isWeight(extreme) {
		return nil, notAWeight("the size of a value", extreme)
	}
	g := &greyArray{array: a, data: data}
	if err := g.findAxes(r.Width, r.Height); err != nil {
		return nil, err
	}
	g.findScale(values)
	width, height := g.columns.length, g.rows.length
	if r.Width > 0 {
		width, height = r.Width, r.Height
	}
	if err := r.checkPictures(g.pictures.length, width*height); err != nil {
		return nil, err
	}
	set := &Set{Patterns: newPatterns(g.pictures.length, width*height), Width: width}
	set.values.areBytes = a.holdsBytes()
	set.values.all = buffer.Aligned[float32](g.pictures.length * width * height * g.channels.length)[:0]
	for g.picture = range g.pictures.length {
		set.values.all, err = g.appendValues(set.values.all, width, height)
		if err != nil {
			return nil, err
		}
	}
	return set, nil
}

// appendValues appends the picture that is being read, at the given size and without opacity.
func (g *greyArray) appendValues(values []float32, width, height int) ([]float32, error) {
	if full := g.layout(); full.Width != width || full.Height != height || full.hasOpacity() {
		picture, err := scale(g, width, height)
		if err != nil {
			return nil, err
		}
		for _, value := range picture.opaque() {
			values = append(values, float32(g.black+float64(value)*(g.white-g.black)))
		}
		return values, nil
	}
	// In C order, a picture's values lie in the order that is wanted.
	if length := width * height * g.channels.length; g.columns.stride == g.channels.length && !g.fortran {
		g.decoded = g.values(g.decoded, g.data[g.picture*g.pictures.stride*g.size:][:length*g.size])
		for _, value := range g.decoded {
			values = append(values, float32(value))
		}
		return values, nil
	}
	for i := range width * height {
		pixel := g.picture*g.pictures.stride + i/width*g.rows.stride + i%width*g.columns.stride
		for c := range g.channels.length {
			values = append(values, float32(g.value(g.data[(pixel+c*g.channels.stride)*g.size:])))
		}
	}
	return values, nil
}

// opaque returns the greys or colours of a picture in front of its ground.
func (p *Picture) opaque() []float32 {
	if !p.hasOpacity() {
		return p.Pixels
	}
	ground := float32(p.ground() / p.steps)
	var values []float32
	for pixel := range slices.Chunk(p.Pixels, p.Channels) {
		opacity := pixel[p.Channels-1]
		for _, value := range pixel[:p.Channels-1] {
			values = append(values, value*opacity+ground*(1-opacity))
		}
	}
	return values
}

// Append adds the patterns of a file that was read with [Options.KeepValues]. Numbers stay as they are, and pictures
// are put on the scale of the patterns. The first file sets that scale.
func (p *RealPatterns) Append(set *Set) error {
	values, black, white := set.valuesOnScale(p.Black, p.White)
	if p.Black == p.White {
		p.Black, p.White = black, white
	}
	length := len(values) / len(set.Rows)
	more := RealPatterns{Rows: slices.Collect(slices.Chunk(values, length)), Channels: length / set.N}
	if more.Channels == 3 && isColourless(values) {
		more.SetChannels(1)
	}
	channels := max(p.Channels, more.Channels)
	bytes := 4 * (len(p.Rows) + len(more.Rows)) * set.N * channels
	if bytes > MaxBytes {
		return model.Invalid("with %s, the patterns pass the limit of %d GiB", set.Name, MaxBytes>>30)
	}
	p.SetChannels(channels)
	more.SetChannels(channels)
	p.Rows = append(p.Rows, more.Rows...)
	return nil
}

// valuesOnScale returns the values of all patterns, with the scale that they would set. The given one is not yet set
// if its ends are equal.
func (s *Set) valuesOnScale(black, white float32) (values []float32, ownBlack, ownWhite float32) {
	if s.values.all == nil {
		values = s.brightnesses()
		if black != white {
			rescale(values, black, white-black)
		}
		return values, 0, 1
	}
	// Arrays of pictures come in two usual units.
	values = s.values.all
	least, most := extremes(values)
	switch {
	case black != 0 || least < 0:
	case white == 1 && s.values.areBytes && most > 1:
		for k := range values {
			values[k] /= byteSteps
		}
	case white == byteSteps && s.Width > 0 && most <= 1 && !s.values.areBytes:
		rescale(values, 0, byteSteps)
	}
	ownBlack, ownWhite = s.values.ends()
	return values, ownBlack, ownWhite
}

// brightnesses returns the pixels of a picture file or a drawing, from 0 for black to 1 for white.
func (s *Set) brightnesses() (values []float32) {
	if s.Pictures != nil {
		return s.Pictures[0].opaque()
	}
	for _, row := range s.Rows {
		for _, sign := range row.Signs(s.N) {
			if s.drawn {
				sign = -sign // Ink is black, but a string of bits is numbers.
			}
			values = append(values, float32(1+sign)/2)
		}
	}
	return values
}

func rescale(values []float32, offset, factor float32) {
	for k := range values {
		values[k] = offset + factor*values[k]
	}
}

func isColourless(values []float32) bool {
	for pixel := range slices.Chunk(values, 3) {
		if pixel[0] != pixel[1] || pixel[0] != pixel[2] {
			return false
		}
	}
	return true
}
