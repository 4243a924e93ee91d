package hopfield

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/figure"
	"github.com/spinwalk/spinwalk/study/sweep"
	"github.com/spinwalk/spinwalk/study/table"
)

const theoryLabel = "mean-field theory"

func overlapPanel(s *study.Summary) figure.Panel {
	panel := s.Panel("final overlap m", "overlap_mean", "overlap_sem")
	for _, curve := range s.Panel("", "overlap_theory", "").Curves {
		if curve.Label, curve.Style = theoryLabel, figure.Dashed; len(curve.Points) == 1 {
			curve.Style = figure.OpenMarkers
		}
		panel.Curves = append(panel.Curves, curve)
	}
	return panel
}

// tracePanel is empty unless the study has traces.
func tracePanel(s *study.Summary, xLabel, x, yLabel, y string) figure.Panel {
	panel := figure.Panel{X: xLabel, Y: yLabel}
	for i, label := range s.Labels() {
		curve := s.Results[i].Curve()
		panel.Curves = append(panel.Curves,
			figure.Curve{Label: label, Style: figure.Line, Colour: i, Points: study.Points(curve, x, y+"_mean", y+"_sem")},
			figure.Curve{Label: theoryLabel, Style: figure.Dashed, Colour: i, Points: study.Points(curve, x, y+"_theory", "")})
	}
	return panel
}

// An axis is a numeric parameter that a study sweeps.
type axis struct {
	index  int
	param  sweep.Param
	values []float64 // rising
}

func sweptAxes(s *study.Summary) (axes []axis) {
	for i, param := range s.Experiment.Params {
		a := axis{index: i, param: param}
		for _, r := range s.Results {
			if value := table.Float(r.Point.Values[i]); (param.Kind == sweep.Int || param.Kind == sweep.Float) && !math.IsNaN(value) {
				a.values = append(a.values, value)
			}
		}
		slices.Sort(a.values)
		if a.values = slices.Compact(a.values); len(a.values) > 1 {
			axes = append(axes, a)
		}
	}
	slices.SortStableFunc(axes, func(a, b axis) int { return len(b.values) - len(a.values) })
	return axes
}

func (a axis) label() string { return cmp.Or(a.param.Label, a.param.Name) }

func (a axis) spacing() float64 {
	least := math.Inf(1)
	for k, value := range a.values[1:] {
		least = min(least, value-a.values[k])
	}
	return least
}

// at returns the point with this parameter at a fraction of its range.
func (a axis) at(p sweep.Point, fraction float64) sweep.Point {
	value := a.values[0] + fraction*(a.values[len(a.values)-1]-a.values[0])
	p.Values = slices.Clone(p.Values)
	if p.Values[a.index] = value; a.param.Kind == sweep.Int {
		p.Values[a.index] = int(math.Round(value))
	}
	return p
}

// phaseDiagrams shades the overlap over the two parameters with the most values, with one panel for
// each of the first few combinations of the others.
func phaseDiagrams(s *study.Summary, theory func(sweep.Point) float64) (panels figure.Figure) {
	const mostPanels = 4
	axes := sweptAxes(s)
	if len(axes) < 2 {
		return nil
	}
	x, y, panelOf := axes[0], axes[1], map[string]int{}
	for _, r := range s.Results {
		var others string
		for i, value := range r.Point.Values {
			if i != x.index && i != y.index && slices.ContainsFunc(s.Results, func(r study.Result) bool { return r.Point.Values[i] != value }) {
				others += fmt.Sprintf(", %s %s", r.Point.Params[i].Name, sweep.Text(value))
			}
		}
		if _, known := panelOf[others]; !known {
			if len(panels) == mostPanels {
				continue
			}
			panelOf[others] = len(panels)
			panels = append(panels, figure.Panel{X: x.label() + others, Y: y.label(), Curves: append(shades(x, y), boundary(r.Point, x, y, theory))})
		}
		if m := r.Tally.Fields().Float("overlap_mean"); !math.IsNaN(m) {
			shade := &panels[panelOf[others]].Curves[int(math.Round(min(max(m, 0), 1)*(figure.Shades-1)))]
			shade.Points = append(shade.Points, figure.Point{X: table.Float(r.Point.Values[x.index]), Y: table.Float(r.Point.Values[y.index])})
		}
	}
	return panels
}

func shades(x, y axis) []figure.Curve {
	curves := make([]figure.Curve, figure.Shades)
	for k := range curves {
		label := fmt.Sprintf("m ≈ %.1f", float64(k)/(figure.Shades-1))
		if k == 0 {
			label = "m < 0.1"
		}
		curves[k] = figure.Curve{Label: label, Style: figure.Tiles, Colour: k, Tile: [2]float64{x.spacing(), y.spacing()}}
	}
	return curves
}

// boundary finds, for heights all along y, where along x the theory loses retrieval.
func boundary(p sweep.Point, x, y axis, theory func(sweep.Point) float64) figure.Curve {
	const heights, halvings, lost = 30, 9, 0.05
	curve := figure.Curve{Label: "edge of retrieval, theory", Style: figure.Line, Colour: 1}
	for k := range heights + 1 {
		p = y.at(p, float64(k)/heights)
		left, right := theory(x.at(p, 0)), theory(x.at(p, 1))
		if !(min(left, right) <= lost && max(left, right) > lost) {
			continue
		}
		edge := 0.5
		for step := 0.25; step > 0.5/(1<<halvings); step /= 2 {
			if (theory(x.at(p, edge)) > lost) == (left > lost) {
				edge += step
			} else {
				edge -= step
			}
		}
		curve.Points = append(curve.Points, figure.Point{X: table.Float(x.at(p, edge).Values[x.index]), Y: table.Float(p.Values[y.index])})
	}
	return curve
}
