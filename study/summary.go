package study

import (
	"github.com/spinwalk/spinwalk/study/folder"
	"github.com/spinwalk/spinwalk/study/sweep"
	"github.com/spinwalk/spinwalk/study/table"
)

// A Summary holds the statistics of a study.
type Summary struct {
	Experiment *Experiment
	Results    []Result
}

// A Result holds the statistics of one point.
type Result struct {
	Point sweep.Point
	// Seeds counts the seeds in the tally.
	Seeds uint64
	Tally Tally
}

func (r *Result) add(row *folder.Row) {
	r.Seeds++
	r.Tally.Add(row)
}

// Record returns the point's parameters, its number of seeds and its statistics.
func (r Result) Record() table.Record {
	record := append(paramFields(r.Point), table.Field{Name: "seeds", Value: r.Seeds})
	return append(record, r.Tally.Fields()...)
}

func paramFields(p sweep.Point) table.Record {
	record := make(table.Record, len(p.Params))
	for i, param := range p.Params {
		record[i] = table.Field{Name: param.FieldName(), Value: p.Values[i], Detail: !p.Prominent(i)}
	}
	return record
}

// Table returns one record for each point.
func (s *Summary) Table() table.Table {
	records := make(table.Table, len(s.Results))
	for i, r := range s.Results {
		records[i] = r.Record()
	}
	return records
}
