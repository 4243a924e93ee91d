package figure

import (
	"bytes"
	"errors"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/spinwalk/spinwalk/internal/atomicfile"
	"github.com/spinwalk/spinwalk/model"
)

// A Figure is a list of panels with one legend. See [Figure.Shown] for those that are left out.
type Figure []Panel

// A Panel is one pair of axes.
type Panel struct {
	X, Y       string
	LogX, LogY bool
	Curves     []Curve
	// XSpan and YSpan, unless they are zero, are stretches that a linear axis covers even where it has no points.
	XSpan, YSpan [2]float64
	// Categories, if there are any, name the places 0, 1, 2 and so on of an x axis that is no scale.
	Categories []string
	// Heat is drawn if it has cells.
	Heat HeatMap
	// Title stands above the panel. Notes stand below the figure, each of them once.
	Title string
	Notes []string
	// Slight says that the panel has next to nothing to show, such as a single point.
	Slight bool
}

// UnitSpan is the natural range of a fraction.
func UnitSpan() [2]float64 { return [2]float64{0, 1} }

// AddNote adds a line of text below the figure.
func (f Figure) AddNote(note string) {
	for i := range f {
		f[i].Notes = append(slices.Clip(f[i].Notes), note)
	}
}

// Add adds a curve to the panel.
func (p *Panel) Add(label string, style Style, colour int, points []Point) {
	p.Curves = append(p.Curves, Curve{Label: label, Style: style, Colour: colour, Points: points})
}

// AddLevel adds a dashed line at the height y, across the curves that the panel has.
func (p *Panel) AddLevel(label string, colour int, y float64) {
	left, right := math.Inf(1), math.Inf(-1)
	for _, curve := range p.Curves {
		for _, point := range curve.Points {
			left, right = min(left, point.X), max(right, point.X)
		}
	}
	p.Add(label, Dashed, colour, []Point{{X: left, Y: y}, {X: right, Y: y}})
}

// A Curve is a list of points in one style.
type Curve struct {
	// Label is the curve's entry in the legend. Curves with the same label share one.
	Label string
	Style Style
	// Colour counts from 0, and also selects the marker. It may be [Theory].
	Colour int
	Points []Point
	// Tag names a line at its height, to the right of the axes.
	Tag string
}

// A Point has an error bar from Y-Error to Y+Error. A line breaks at a point that the axes cannot show.
type Point struct {
	X, Y, Error float64
	// Low and High, if Low is the lower, are the ends of the bar in place of that.
	Low, High float64
}

// A Style is a way of drawing a curve.
type Style int

// The styles.
const (
	// Markers are filled and joined by a line.
	Markers Style = iota
	// OpenMarkers are joined by a dashed line.
	OpenMarkers
	// Dots are small markers that are not joined.
	Dots
	// Line shows the errors as a band.
	Line
	// Dashed is a line for a theory or a fit.
	Dashed
	// Thin is a line for a single trajectory.
	Thin
	// Raster is a short upright stroke for each spike.
	Raster
	// Crosses are large and not joined. They are for published values.
	Crosses
	// Guide is a faint line to read the others against.
	Guide
)

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (p Panel) shows(point Point) bool {
	return finite(point.X) && finite(point.Y) && (!p.LogX || point.X > 0) && (!p.LogY || point.Y > 0)
}

// Empty reports whether the panel has no point to show.
func (p Panel) Empty() bool {
	isShown := func(c Curve) bool { return slices.ContainsFunc(c.Points, p.shows) }
	return len(p.Heat.Cells) == 0 && !slices.ContainsFunc(p.Curves, isShown)
}

// Flat reports whether all the points have the same height.
func (p Panel) Flat() bool {
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, curve := range p.Curves {
		for _, m := range slices.Concat(p.stretches(curve)...) {
			lowest, highest = min(lowest, m.y), max(highest, m.y)
		}
	}
	return lowest >= highest
}

const dotsPerInch = 300

type canvas interface {
	vg.CanvasSizer
	io.WriterTo
}

var formats = map[string]func(width, height vg.Length) canvas{
	".png": func(w, h vg.Length) canvas {
		return pngCanvas{vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dotsPerInch))}
	},
	".svg": func(w, h vg.Length) canvas { return svgCanvas{vgsvg.New(w, h)} },
	".pdf": func(w, h vg.Length) canvas { return &pdfCanvas{Canvas: vgpdf.New(w, h)} },
}

// A pngCanvas compresses lightly, since the usual level takes longer than drawing.
type pngCanvas struct{ *vgimg.Canvas }

// WriteTo implements [io.WriterTo].
func (c pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var data bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&data, c.Image()); err != nil {
		return 0, err
	}
	return data.WriteTo(w)
}

// An svgCanvas names fonts of the same widths for viewers that lack Liberation Sans.
type svgCanvas struct{ *vgsvg.Canvas }

// WriteTo implements [io.WriterTo].
func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	const family = "font-family:Liberation Sans"
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	return strings.NewReader(strings.ReplaceAll(svg.String(), family, family+",Arial,Helvetica,sans-serif")).WriteTo(w)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckName returns a [model.InputError] if the name's ending is not that of a known format.
func CheckName(path string) error {
	if formats[extension(path)] == nil {
		return model.Invalid("cannot draw %q: the name must end in .png, .svg or .pdf", path)
	}
	return nil
}

// Save writes the figure in the format that the name's ending selects.
func (f Figure) Save(path string) error {
	page := f.layOut()
	if page.panels == nil {
		return errors.New("there are no results to draw in " + path)
	}
	width, height := page.size()
	return render(path, width, height, page.draw)
}

func render(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	if err := CheckName(path); err != nil {
		return err
	}
	page := formats[extension(path)](width, height)
	paint(draw.New(page))
	var data bytes.Buffer
	if _, err := page.WriteTo(&data); err != nil {
		return err
	}
	return atomicfile.Write(path, data.Bytes())
}
