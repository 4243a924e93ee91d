package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

var (
	labelFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
	smallFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 8}
)

func (p Panel) plot() *plot.Plot {
	axes := plot.New()
	x, y := extent{math.Inf(1), math.Inf(-1)}, extent{math.Inf(1), math.Inf(-1)}
	for _, curve := range p.Curves {
		curve.Points = slices.DeleteFunc(slices.Clone(curve.Points), func(point Point) bool { return !p.shows(point) })
		for _, point := range curve.Points {
			low, high := point.bar(p.LogY)
			x, y = extent{min(x.low, point.X), max(x.high, point.X)}, extent{min(y.low, low), max(y.high, high)}
		}
		axes.Add(painter{curve, p.LogY})
	}
	x.apply(&axes.X, p.X, p.LogX)
	y.apply(&axes.Y, p.Y, p.LogY)
	return axes
}

// bar returns the ends of the error bar. A logarithmic axis shows it to a tenth of the value at most.
func (p Point) bar(logarithmic bool) (low, high float64) {
	switch {
	case !finite(p.Error):
		return p.Y, p.Y
	case logarithmic:
		return max(p.Y-p.Error, p.Y/10), p.Y + p.Error
	}
	return p.Y - p.Error, p.Y + p.Error
}

type extent struct{ low, high float64 }

func (e extent) apply(axis *plot.Axis, label string, logarithmic bool) {
	const margin = 0.04
	axis.Label.Text, axis.Label.TextStyle.Font, axis.Tick.Label.Font = label, labelFont, smallFont
	axis.Label.Padding, axis.Padding, axis.Tick.Length = 3, 0, 4
	if logarithmic {
		factor := math.Pow(e.high/e.low, margin)
		if e.high < 3*e.low {
			factor = 1.6
		}
		axis.Min, axis.Max = e.low/factor, e.high*factor
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
		return
	}
	pad := margin * (e.high - e.low)
	if pad <= 1e-9*math.Abs(e.high) {
		pad = max(0.1*math.Abs(e.high), 1e-3)
	}
	axis.Min, axis.Max, axis.Tick.Marker = e.low-pad, e.high+pad, plot.TickerFunc(linearTicks)
}

// linearTicks labels the multiples of a round step, where the library's often gives only two or three.
func linearTicks(low, high float64) []plot.Tick {
	exponent := math.Floor(math.Log10((high - low) / 7))
	var step float64
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step = multiple * math.Pow(10, exponent); (high-low)/step <= 7 {
			break
		}
	}
	decimals := max(0, int(-math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for k := int64(math.Ceil(low / step)); float64(k)*step <= high; k++ {
		value := float64(k) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', decimals, 64)})
	}
	return ticks
}

// logTicks labels 2 and 5 times the powers of ten too, if there is room.
func logTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for exponent := math.Floor(math.Log10(low)); exponent <= math.Log10(high); exponent++ {
		for digit := 1.0; digit < 10; digit++ {
			tick := plot.Tick{Value: digit * math.Pow(10, exponent)}
			if digit == 1 || high < 500*low && (digit == 2 || digit == 5) {
				tick.Label = strconv.FormatFloat(tick.Value, 'g', 6, 64)
			}
			if tick.Value >= low && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// newLegend lists as many labels as fit the height.
func newLegend(panels []Panel, height vg.Length) plot.Legend {
	const entryHeight = 11
	var curves []Curve
	seen := map[string]bool{"": true}
	for _, panel := range panels {
		for _, curve := range panel.Curves {
			if !seen[curve.Label] && slices.ContainsFunc(curve.Points, panel.shows) {
				seen[curve.Label], curves = true, append(curves, curve)
			}
		}
	}
	legend := plot.NewLegend()
	legend.TextStyle.Font, legend.Top, legend.Left = smallFont, true, true
	legend.Padding = entryHeight - legend.TextStyle.Height("M")
	room := int(height / entryHeight)
	for i, curve := range curves {
		if i == room-1 && len(curves) > room {
			legend.Add(fmt.Sprintf("and %d more", len(curves)-i))
			break
		}
		legend.Add(curve.Label, painter{Curve: curve})
	}
	return legend
}
