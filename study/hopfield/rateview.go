package hopfield

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"

	networks "github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/whole"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/figure"
)

var rateViewer = study.Viewer{
	Options: []study.ViewOption{{
		Name: "overlaps", Output: true,
		Usage: "write the overlap with every pattern, and the energy, at each sweep of the first seed to `FILE` as CSV",
	}},
	Open: func(_ map[string]string, tasks []study.Task) (study.View, error) { return rateView(tasks), nil },
}

// A rateView follows the first seed of each task sweep by sweep. The patterns differ from seed to seed, so a mean of
// their overlaps over the seeds would show nothing.
type rateView []study.Task

// Figure adds the first probe of the first point, if that is traced and its history can be held.
func (v rateView) Figure(ctx context.Context, on study.Machine, s *study.Summary) (figure.Figure, error) {
	params := rateSchema.Decode(v[0].Point)
	if !params.Trace {
		return s.Figure(), nil
	}
	job, err := params.wholeJob()
	if err != nil {
		return nil, err
	}
	job.Probes = 1
	network, err := followRates(ctx, on.Backend, job, v[0].Seeds.First)
	if err != nil {
		return nil, err
	}
	if network.tooLong != nil {
		return s.Figure(), nil
	}
	// A panel has no room for more sweeps, and each takes time N·P to measure.
	const mostMoments = 200
	c, err := network.course(ctx, 0, mostMoments)
	if err != nil {
		return nil, err
	}
	c.name = fmt.Sprint("pattern 0 of seed ", v[0].Seeds.First)
	if len(v) > 1 {
		c.name += ", " + s.Labels()[0]
	}
	names := make([]string, job.P)
	for mu := range names {
		names[mu] = fmt.Sprint("pattern ", mu)
	}
	freeColour := s.FirstResultColour() + len(s.Results)
	return append(s.Figure(), coursePanels([]course{c}, names, "time / τ", freeColour)...), nil
}

// Write writes a row for each point, probe, sweep and pattern.
func (v rateView) Write(ctx context.Context, on study.Machine, _ *study.Summary, _ string, w io.Writer) error {
	out := csv.NewWriter(w)
	header := []string{"point", "seed", "probe", "sweep", "time", "energy", "pattern", "overlap"}
	if err := out.Write(header); err != nil {
		return err
	}
	for point, task := range v {
		job, err := rateSchema.Decode(task.Point).wholeJob()
		if err != nil {
			return err
		}
		network, err := followRates(ctx, on.Backend, job, task.Seeds.First)
		if err != nil {
			return err
		}
		if network.tooLong != nil {
			return network.tooLong
		}
		for probe := range network.probes {
			c, err := network.course(ctx, probe, job.Sweeps+1)
			if err != nil {
				return err
			}
			writeRateCourse(out, texts(point, task.Seeds.First, probe), c)
		}
	}
	out.Flush()
	return out.Error()
}

func writeRateCourse(out *csv.Writer, lead []string, c course) {
	for sweep, overlaps := range c.overlaps {
		moment := slices.Concat(lead, texts(sweep, c.times[sweep], c.energies[sweep]))
		for mu, overlap := range overlaps {
			_ = out.Write(append(moment, texts(mu, overlap)...)) // The writer keeps its first error.
		}
	}
}

// A followedNetwork is one seed of a rate job, with the history of its probes.
type followedNetwork struct {
	job      model.Rate
	patterns []model.Bits
	matrix   networks.Rows
	probes   []model.Relaxed
	// tooLong says why there are no probes: their history would pass the limit on a result.
	tooLong error
}

func followRates(ctx context.Context, backend model.Backend, job model.Rate, seed uint64) (*followedNetwork, error) {
	seeds := model.Seeds{First: seed, Count: 1}
	recorded := job
	recorded.History = true
	if recorded.Validate() != nil {
		// The limit counts all the sweeps that are allowed, but most probes need far fewer.
		results, err := model.Collect(ctx, backend.Rate, job, seeds)
		if err != nil {
			return nil, err
		}
		recorded.Sweeps = 1
		for _, probe := range results[0].Probes {
			recorded.Sweeps = max(recorded.Sweeps, probe.Sweeps)
		}
	}
	network := &followedNetwork{job: job, tooLong: recorded.Validate()}
	if network.tooLong != nil {
		return network, nil
	}
	results, err := model.Collect(ctx, backend.Rate, recorded, seeds)
	if err != nil {
		return nil, err
	}
	network.probes = results[0].Probes
	network.patterns = job.Patterns(seed).Rows
	if job.NeedsMatrix() {
		network.matrix, err = networks.Matrix(ctx, &job.Memory, seed)
	}
	return network, err
}

// course measures a probe at evenly spaced sweeps, of which there are at most that many.
func (n *followedNetwork) course(ctx context.Context, probe, mostMoments int) (c course, err error) {
	history := n.probes[probe].History
	for _, sweep := range evenlySpaced(len(history), whole.CeilDiv(len(history), mostMoments)) {
		if err := ctx.Err(); err != nil {
			return c, err
		}
		overlaps := make([]float64, len(n.patterns))
		for mu, pattern := range n.patterns {
			overlaps[mu] = networks.RateOverlap(&n.job, pattern, history[sweep])
		}
		c.times = append(c.times, float64(sweep)*n.job.TimeStep)
		c.overlaps = append(c.overlaps, overlaps)
		c.energies = append(c.energies, networks.RateEnergy(&n.job, n.patterns, n.matrix, history[sweep]))
	}
	return c, nil
}
