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

// DataParam marks an experiment that can take [Study.Data]. Its value is the fingerprint of the
// patterns, so a run folder knows them from any others wherever their file is kept.
var DataParam = sweep.Param{Name: "data", Kind: sweep.Word, Default: sweep.None}

// Has reports whether the experiment has the named parameter.
func (e *Experiment) Has(param string) bool {
	return slices.ContainsFunc(e.Params, func(p sweep.Param) bool { return p.Name == param })
}

// grid returns the study's parameters. Its data, if any, settles n and is the default load.
func (s Study) grid() (sweep.Grid, error) {
	if s.Params[DataParam.Name] != "" || s.Data != nil && !s.Experiment.Has(DataParam.Name) {
		return sweep.Grid{}, model.Invalid("%s cannot take patterns that way", s.Experiment.Name)
	}
	if s.Data == nil {
		return sweep.NewGrid(s.Experiment.Params, s.Params)
	}
	texts := map[string]string{"n": sweep.Text(s.Data.N)}
	if s.Experiment.Has("alpha") {
		texts["alpha"] = sweep.Text(float64(len(s.Data.Rows)) / float64(s.Data.N))
	}
	maps.Copy(texts, s.Params)
	hash, bytes := sha256.New(), []byte{}
	for _, row := range s.Data.Rows {
		bytes = bytes[:0]
		for _, word := range row {
			bytes = binary.LittleEndian.AppendUint64(bytes, word)
		}
		hash.Write(bytes)
	}
	texts[DataParam.Name] = fmt.Sprintf("sha256-%x", hash.Sum(nil)[:8])
	grid, err := sweep.NewGrid(s.Experiment.Params, texts)
	grid.Data = s.Data
	return grid, err
}
