package sweep

import (
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// A Grid holds the values of each of an experiment's parameters.
type Grid struct {
	Params []Param
	Values [][]any
	// Inputs go to every point.
	Inputs
}

// NewGrid parses the texts, which are keyed by the parameters' names, and fills in the defaults.
func NewGrid(params []Param, texts map[string]string) (Grid, error) {
	for name := range texts {
		if index(params, name) < 0 {
			return Grid{}, model.Invalid("there is no parameter %q", name)
		}
	}
	grid := Grid{Params: params}
	for _, p := range params {
		text, given := texts[p.Name]
		if !given {
			text = p.Default
		}
		if text == "" {
			return Grid{}, model.Invalid("--%s needs a value: %s", p.Name, p.Usage)
		}
		values, err := p.Parse(text)
		if err != nil {
			return Grid{}, err
		}
		if err := p.checkTyped(text); given && err != nil {
			return Grid{}, err
		}
		grid.Values = append(grid.Values, values)
	}
	return grid, grid.Validate()
}

// Validate returns a [model.InputError] if the grid has more than [MaxPoints] points.
func (g Grid) Validate() error {
	points := 1
	for _, values := range g.Values {
		if len(values) > MaxPoints/points {
			return model.Invalid("the parameters give more than %d points", MaxPoints)
		}
		points *= len(values)
	}
	return nil
}

// Points returns the product of the values. The last parameter changes fastest.
func (g Grid) Points() []Point {
	points := []Point{{Params: g.Params}}
	for _, values := range g.Values {
		longer := make([]Point, 0, len(points)*len(values))
		for _, point := range points {
			for _, value := range values {
				longer = append(longer, Point{g.Params, append(slices.Clip(point.Values), value), g.Inputs})
			}
		}
		points = longer
	}
	return points
}

// Union returns the distinct values of the lists, in the order in which they first appear.
func Union(lists ...[]any) []any {
	seen := map[any]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(value any) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}

func index(params []Param, name string) int {
	return slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
}
