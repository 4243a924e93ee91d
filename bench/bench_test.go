package bench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spinwalk/spinwalk/model"
)

// A fake is a backend that the case below gets its values from. A value below zero is never delivered.
type fake struct {
	model.Backend
	values []int
}

func (fake) Name() string { return "fake" }

type value struct{ Same, Varying int }

var fakeCase = Case{Name: "fake", Run: func(_ context.Context, backend model.Backend, seeds model.Seeds, emit func(Outcome)) error {
	for seed := seeds.First + seeds.Count; seed > seeds.First; seed-- {
		if v := backend.(fake).values[seed-1]; v >= 0 {
			emit(Outcome{seed - 1, 7, value{1, v}})
		}
	}
	return nil
}}

func TestCrosscheckNamesTheFirstDifference(t *testing.T) {
	check := func(other ...int) error {
		right := fake{values: []int{0, 1, 2, 3}}
		return Crosscheck(t.Context(), fakeCase, []model.Backend{right, right, fake{values: other}}, model.Seeds{First: 1, Count: 3})
	}
	if err := check(9, 1, 2, 3); err != nil {
		t.Errorf("equal seeds gave %v", err)
	}
	if d, ok := errors.AsType[*Difference](check(0, 1, 5, 6)); !ok || d.Seed != 2 || d.How != "Varying is 2 and 5" {
		t.Errorf("a difference gave %v", d)
	}
	if err := check(0, 1, -1, 3); err == nil || !strings.Contains(err.Error(), "1 seeds gave no result") {
		t.Errorf("a lost seed gave %v", err)
	}
}

func TestEachNameSelectsItsOwnCase(t *testing.T) {
	cases := Cases()
	for _, c := range cases {
		if selected, err := Select(cases, []string{c.Name}); err != nil || len(selected) != 1 || c.Unit == "" {
			t.Errorf("%s selects %d cases: %v", c.Name, len(selected), err)
		}
	}
	selected, err := Select(cases, []string{"n=1024/walk", "walk/swf/n=101"})
	if err != nil || len(selected) != 2 || slices.ContainsFunc(selected, func(c Case) bool { return !strings.HasPrefix(c.Name, "walk/swf") }) {
		t.Errorf("two filters select %d cases: %v", len(selected), err)
	}
}

func TestTimeRunsTheBaselinesOfTheSameHardware(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the baseline is a shell script")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "plain"), []byte("#!/bin/sh\necho \"{\\\"rate\\\": $1}\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	c := fakeCase
	c.Baselines = []Baseline{
		{On: GPU, Command: []string{"missing"}},
		{Command: []string{"plain", "12.5"}, Target: 3, Rate: func(printed map[string]float64) float64 { return printed["rate"] }},
	}
	options := Options{Repeats: 2, Seeds: 2, Baselines: dir}
	timing, err := Time(t.Context(), c, Contender{Backend: fake{values: []int{0, 0}}}, options)
	if want := []Comparison{{Speed{12.5, 0}, "plain", 3}}; err != nil || timing.WorkPerSeed != 7 || !slices.Equal(timing.Comparisons, want) {
		t.Errorf("got %+v, %v", timing, err)
	}
	if _, err := Time(t.Context(), c, Contender{fake{values: []int{0, 0}}, GPU}, options); err == nil || !strings.Contains(err.Error(), "baseline missing") {
		t.Errorf("a missing baseline gave %v", err)
	}
	if got := speedOf([]float64{5, 2, 4}); got != (Speed{4, 0.75}) {
		t.Errorf("got %+v", got)
	}
}
