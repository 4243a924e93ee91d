package study

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study/sweep"
)

// These mark an experiment that takes users' own inputs. Their values are the inputs' fingerprints, so
// a run folder knows them from any others, wherever their files are kept.
var (
	DataParam    = sweep.Param{Name: "data", Kind: sweep.Word, Default: sweep.None}
	WeightsParam = sweep.Param{Name: "matrix", Kind: sweep.Word, Default: sweep.None}
)

// Has reports whether the experiment has the named parameter.
func (e *Experiment) Has(param string) bool {
	return slices.ContainsFunc(e.Params, func(p sweep.Param) bool { return p.Name == param })
}

// grid returns the study's parameters. Its inputs settle n, and its patterns are the default load.
func (s Study) grid() (sweep.Grid, error) {
	texts := map[string]string{}
	loaded := s.Params["alpha"] != "" || s.Params["patterns"] != ""
	if s.Weights != nil {
		n := s.Weights.N()
		texts["n"], texts[WeightsParam.Name] = sweep.Text(n), fingerprint(n, func(i int) any { return s.Weights.Row(i) })
		if s.Data == nil && !loaded {
			texts["patterns"] = "1"
		}
	}
	if s.Data != nil {
		texts["n"], texts[DataParam.Name] = sweep.Text(s.Data.N), fingerprint(len(s.Data.Rows), func(mu int) any { return []uint64(s.Data.Rows[mu]) })
		if s.Experiment.Has("alpha") && !loaded {
			texts["alpha"] = sweep.Text(float64(len(s.Data.Rows)) / float64(s.Data.N))
		}
	}
	if s.Params[DataParam.Name] != "" || s.Params[WeightsParam.Name] != "" {
		return sweep.Grid{}, model.Invalid("the parameters %s and %s follow from the study's inputs", DataParam.Name, WeightsParam.Name)
	}
	maps.Copy(texts, s.Params)
	grid, err := sweep.NewGrid(s.Experiment.Params, texts)
	grid.Inputs = s.Inputs
	return grid, err
}

func fingerprint(rows int, row func(int) any) string {
	hash := sha256.New()
	for i := range rows {
		_ = binary.Write(hash, binary.LittleEndian, row(i)) // A hash takes any slice of numbers.
	}
	return fmt.Sprintf("sha256-%x", hash.Sum(nil)[:8])
}
