package datafile

import (
	"fmt"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/internal/buffer"
)

// A survey sums up the values of an array.
type survey struct {
	least, most float64
	// ones counts the values ±1, and others those that are neither ±1 nor 0.
	ones, others int
	// distinct holds the first few different values among the others.
	distinct []float64
	// notFinite is the index of the first value that is NaN or infinite, or -1.
	notFinite int
}

// enoughGreys is the number of different values besides 0 and ±1 that no one takes for slips.
const enoughGreys = 3

func (a *array) survey(data []byte) survey {
	s := survey{notFinite: -1}
	const valuesAtOnce = 4096
	var values []float64
	for first := 0; first*a.size < len(data) && s.notFinite < 0; first += valuesAtOnce {
		values = a.values(values, data[first*a.size:min((first+valuesAtOnce)*a.size, len(data))])
		s.add(values, first)
	}
	return s
}

// add takes the values from index first on, up to one that is not finite.
func (s *survey) add(values []float64, first int) {
	for k, value := range values {
		switch size := math.Abs(value); {
		case size == 0:
		case size == 1:
			s.ones++
		case !(size <= math.MaxFloat64):
			s.notFinite = first + k
			return
		default:
			s.others++
			if len(s.distinct) < enoughGreys && !slices.Contains(s.distinct, value) {
				s.distinct = append(s.distinct, value)
			}
		}
		// These tests seldom hold, and so are quicker than min and max.
		if value < s.least {
			s.least = value
		}
		if value > s.most {
			s.most = value
		}
	}
}

// areGrey tells a picture from patterns that have a few wrong values.
func (s survey) areGrey() bool { return s.others > s.ones || len(s.distinct) == enoughGreys }

// startsWithSigns reports whether the first values include 1 and are no picture, so that the array need not be held.
func (a *array) startsWithSigns() bool {
	start, _ := a.Peek(min(a.count*a.size, bufferBytes)) // A failing stream fails again when it is read.
	values := a.survey(start)
	allOnes := values.least == 0 && values.ones == len(start)/a.size
	return values.ones > 0 && values.others == 0 && !allOnes
}

// load returns the bytes of all values.
func (a *array) load() ([]byte, error) {
	if err := checkMemory("the array", a.count*a.size*3/2); err != nil {
		return nil, err
	}
	var data []byte
	err := a.chunks(func(first int, chunk []byte) error {
		if first == 0 {
			data = buffer.Aligned[byte](a.count * a.size)[:0]
		}
		data = append(data, chunk...)
		return nil
	})
	return data, err
}

// An axis has a length, and says how many values lie between neighbours.
type axis struct{ length, stride int }

// A greyArray is a picture in an array.
type greyArray struct {
	*array
	data                              []byte
	pictures, rows, columns, channels axis
	// picture is the one that is being read.
	picture int
	decoded []float64
	// black and white are the values at the ends of the scale.
	black, white float64
	steps        int
}

// readGrey reads an array of pictures. As in an array of signs, the high values become +1.
func (r *reader) readGrey(a *array, data []byte, values survey) (*Set, error) {
	if err := r.refuseColumns(); err != nil {
		return nil, err
	}
	if k := values.notFinite; k >= 0 {
		return nil, fmt.Errorf("%s is %v, but must be a finite number", a.place(k), a.value(data[k*a.size:]))
	}
	g := &greyArray{array: a, data: data}
	if err := g.findAxes(r.Width, r.Height); err != nil {
		return nil, err
	}
	g.findScale(values)
	width, height := r.scaledSize(g.columns.length, g.rows.length)
	if err := checkPixels(g.columns.length, g.rows.length); err != nil {
		return nil, err
	}
	if err := r.checkPictures(g.pictures.length, width*height); err != nil {
		return nil, err
	}
	set := new(Set)
	for g.picture = range g.pictures.length {
		picture, err := scale(g, width, height)
		if err != nil {
			return nil, err
		}
		picture.HighIsInk = true
		r.addPicture(set, picture)
	}
	if len(a.shape) == 2 && g.pictures.length == 1 && r.Width == 0 {
		set.note("the array is one grey picture; if each row is a picture, give its --size WIDTHxHEIGHT")
	}
	return set, nil
}

// findAxes works out what each axis of the array is. Width and height are those of a picture, if they are known.
func (g *greyArray) findAxes(width, height int) error {
	var axes []axis
	for k, stride := range g.strides() {
		axes = append(axes, axis{g.shape[k], stride})
	}
	single := axis{length: 1}
	last := axes[len(axes)-1]
	switch {
	case len(axes) <= 2 && last.length == width*height:
		// Each row is a picture, laid flat.
		pictures := axis{g.count / last.length, axes[0].stride}
		axes = []axis{pictures, {height, width * last.stride}, {width, last.stride}, single}
	case len(axes) == 1:
		return fmt.Errorf("the array has %d values, but a picture has %d×%d", last.length, width, height)
	case len(axes) == 2:
		axes = []axis{single, axes[0], axes[1], single}
	case len(axes) == 3 && last.length <= mostChannels && last.length != width:
		axes = slices.Insert(axes, 0, single)
	case len(axes) == 3:
		axes = append(axes, single)
	case last.length > mostChannels && axes[1].length <= mostChannels:
		// PyTorch has the channels before the rows.
		axes = []axis{axes[0], axes[2], axes[3], axes[1]}
	case last.length > mostChannels:
		return fmt.Errorf("the array's shape is %v, but its second or last axis must be up to 4 channels", g.shape)
	}
	g.pictures, g.rows, g.columns, g.channels = axes[0], axes[1], axes[2], axes[3]
	return nil
}

// findScale takes the values to run from 0 to 1, from 0 to 255, or over the range that they have.
func (g *greyArray) findScale(values survey) {
	g.black, g.white, g.steps = values.least, values.most, deepSteps
	switch {
	case values.most <= 1:
		g.white = 1
	case values.least == 0 && values.most <= 255:
		g.white = 255
		if g.kind != 'f' {
			g.steps = byteSteps
		}
	}
}

func (g *greyArray) layout() Picture {
	return Picture{Width: g.columns.length, Height: g.rows.length, Channels: g.channels.length, steps: g.steps}
}

func (g *greyArray) readRow(y int, row []float64) {
	start := g.picture*g.pictures.stride + y*g.rows.stride
	// Halves keep the span finite for any two floats.
	perValue := float64(g.steps) / (g.white/2 - g.black/2)
	for x := range g.columns.length {
		for c := range g.channels.length {
			value := g.value(g.data[(start+x*g.columns.stride+c*g.channels.stride)*g.size:])
			row[x*g.channels.length+c] = (value/2 - g.black/2) * perValue
		}
	}
}
