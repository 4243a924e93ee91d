package sweep

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/table"
)

// A Kind is the type of a parameter's values.
type Kind int

// The kinds, whose values are an int, a float64, a string and a bool.
const (
	Int Kind = iota
	Float
	Word
	Switch
)

// None stands for the absent value, nil, of a parameter whose default it is.
const None = "none"

// A Param declares one parameter of an experiment.
type Param struct {
	// Name is the name of the option, such as "t-max".
	Name  string
	Kind  Kind
	Usage string
	// Default is the text used if none is given. If it is empty, the parameter is required.
	Default string
	// Field names the parameter in files and summaries, if that is not Name with "_" for "-".
	Field string
	// Label names the parameter on an axis, if Name will not do.
	Label string
	// Prominent keeps the parameter in tables for people even when it has its default.
	Prominent bool
}

// FieldName returns the parameter's name in files and summaries.
func (p Param) FieldName() string { return cmp.Or(p.Field, strings.ReplaceAll(p.Name, "-", "_")) }

// Parse returns the distinct values in text, in their order.
func (p Param) Parse(text string) ([]any, error) {
	var values []any
	seen := map[any]bool{}
	for item := range strings.SplitSeq(text, ",") {
		parsed, err := p.parseItem(strings.TrimSpace(item))
		if err != nil {
			return nil, model.Invalid("--%s: %w", p.Name, err)
		}
		for _, value := range parsed {
			if !seen[value] {
				seen[value] = true
				values = append(values, value)
			}
		}
		if len(values) > MaxPoints {
			return nil, model.Invalid("--%s has more than %d values", p.Name, MaxPoints)
		}
	}
	return values, nil
}

func (p Param) parseItem(item string) ([]any, error) {
	switch {
	case item == None && p.Default == None:
		return []any{nil}, nil
	case p.Kind == Int:
		return boxed(Ints(item))
	case p.Kind == Float:
		return boxed(Floats(item))
	case p.Kind == Switch:
		on, err := strconv.ParseBool(item)
		if err != nil {
			return nil, model.Invalid("%q is neither true nor false", item)
		}
		return []any{on}, nil
	}
	return []any{item}, nil
}

func boxed[T any](values []T, err error) ([]any, error) {
	boxes := make([]any, len(values))
	for i, value := range values {
		boxes[i] = value
	}
	return boxes, err
}

// Text returns values in the form that [Param.Parse] reads.
func Text(values ...any) string {
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = cmp.Or(table.Text(value), None)
	}
	return strings.Join(items, ",")
}

// A Grid holds the values of each of an experiment's parameters.
type Grid struct {
	Params []Param
	Values [][]any
}

// NewGrid parses the texts, which are keyed by the parameters' names, and fills in the defaults.
func NewGrid(params []Param, texts map[string]string) (Grid, error) {
	for name := range texts {
		if index(params, name) < 0 {
			return Grid{}, model.Invalid("there is no parameter %q", name)
		}
	}
	grid, points := Grid{Params: params}, 1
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
		if len(values) > MaxPoints/points {
			return Grid{}, model.Invalid("the parameters give more than %d points", MaxPoints)
		}
		points *= len(values)
		grid.Values = append(grid.Values, values)
	}
	return grid, nil
}

// Points returns the product of the values. The last parameter changes fastest.
func (g Grid) Points() []Point {
	points := []Point{{Params: g.Params}}
	for _, values := range g.Values {
		longer := make([]Point, 0, len(points)*len(values))
		for _, point := range points {
			for _, value := range values {
				longer = append(longer, Point{g.Params, append(slices.Clip(point.Values), value)})
			}
		}
		points = longer
	}
	return points
}

func index(params []Param, name string) int {
	return slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
}
