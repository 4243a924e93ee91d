package spiking

import (
	"context"
	"io"
	"slices"

	"github.com/spinwalk/spinwalk/internal/spiking"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/figure"
)

// A cuedGroup says which of the two cued patterns a neuron is active in.
type cuedGroup int

const (
	inNeither cuedGroup = iota
	inFirst
	inSecond
	inBoth
)

var (
	groupNames   = [...]string{"neither", "first", "second", "both"}
	groupLegends = [...]string{"in neither", "first pattern", "second pattern", "in both"}
	// shownGroups are in the order of their colours.
	shownGroups = []cuedGroup{inFirst, inSecond, inNeither}
)

// cuedGroups returns the group of each neuron, and the neurons of each group. Those of a pattern that its cue
// reaches come last.
func cuedGroups(job model.Population, seed uint64) (groupOf []cuedGroup, members [4][]int) {
	job.Patterns = 2
	assemblies := spiking.Assemblies(&job, seed)
	groupOf = make([]cuedGroup, job.N)
	for mu, assembly := range assemblies {
		for _, neuron := range assembly {
			groupOf[neuron] |= inFirst << mu
		}
	}
	for mu, assembly := range assemblies {
		for _, neuron := range slices.Backward(assembly) {
			if group := groupOf[neuron]; group != inBoth || mu == 0 {
				members[group] = append(members[group], int(neuron))
			}
		}
	}
	for neuron, group := range groupOf {
		if group == inNeither {
			members[group] = append(members[group], neuron)
		}
	}
	return groupOf, members
}

func (p *memoryParams) clock() (model.TimeStep, int) { return p.DT, p.job().Steps() }

func (p *memoryParams) scale() *lifParams { return &p.LIF }

func (p *memoryParams) checkRecording(neurons, steps int) error {
	if err := checkRecorded(neurons, p.N); err != nil {
		return err
	}
	return checkStepwise(p.job(), steps)
}

// record takes neurons of the first pattern, of the second and of neither in turn.
func (p *memoryParams) record(ctx context.Context, take recordingRequest) (_ []recording, err error) {
	_, members := cuedGroups(p.job(), take.seed)
	var r recording
	for k := range p.N {
		for _, group := range shownGroups {
			if k < len(members[group]) {
				r.addMember(members[group][k], group, take.neurons)
			}
		}
	}
	for _, neuron := range members[inBoth] {
		r.addMember(neuron, inBoth, take.neurons)
	}
	r.Replay, err = replayPopulation(ctx, p.job(), take, r.neurons)
	return []recording{r}, err
}

func (r *recording) addMember(neuron int, group cuedGroup, most int) {
	if len(r.neurons) < most {
		r.neurons = append(r.neurons, neuron)
		r.groups = append(r.groups, groupNames[group])
		r.legend = append(r.legend, groupLegends[group])
	}
}

// listing returns the job whose result lists all spikes.
func (p *memoryParams) listing() model.Population {
	job := p.job()
	job.Record = job.N
	return job
}

func (p *memoryParams) checkSpikes() error { return p.listing().Validate() }

func (p *memoryParams) writeSpikes(
	ctx context.Context, backend model.Backend, seed uint64, prefix string, w io.Writer,
) error {
	job := p.listing()
	results, err := model.Collect(ctx, backend.SpikePopulations, job, model.Seeds{First: seed, Count: 1})
	if err != nil {
		return err
	}
	groupOf, _ := cuedGroups(job, seed)
	group := func(neuron uint32) string { return groupNames[groupOf[neuron]] }
	return spikeList{spikes: results[0].Spikes, dt: p.DT, group: group}.write(ctx, prefix, w)
}

// raster shows an even sample of each group, one above the other.
func (p *memoryParams) raster(ctx context.Context, take recordingRequest, shown span) (figure.Panel, error) {
	const rowsPerGroup = 15
	panel := timePanel("neuron, sorted by pattern", p.DT, shown)
	_, members := cuedGroups(p.job(), take.seed)
	var neurons, colours []int
	for colour, group := range shownGroups {
		panel.Add(groupLegends[group], figure.Raster, colour, nil)
		rows := min(rowsPerGroup, len(members[group]))
		for row := range rows {
			neurons = append(neurons, members[group][row*len(members[group])/rows])
			colours = append(colours, colour)
		}
	}
	panel.YSpan = [2]float64{0, float64(len(neurons) - 1)}
	replay, err := replayPopulation(ctx, p.job(), take, neurons)
	if err != nil {
		return panel, err
	}
	err = play(ctx, replay, shown, func(step int, fired []int) error {
		for _, row := range fired {
			curve := &panel.Curves[colours[row]]
			curve.Points = append(curve.Points, figure.Point{X: p.DT.Time(step + 1), Y: float64(row)})
		}
		return nil
	})
	return panel, err
}

// inspectMemory adds the raster to the figure of a single point, and the recorded neurons to any.
func inspectMemory(
	ctx context.Context, in *inspection, backend model.Backend, s *study.Summary,
) (panels figure.Figure, err error) {
	panels = s.Figure()
	p := in.subjects[0].(*memoryParams)
	shown := in.shown(0)
	for i := range panels {
		if panels[i].X == timeAxis && in.window != nil {
			panels[i] = cropped(panels[i], p.DT, shown)
		}
	}
	if len(s.Results) == 1 && checkStepwise(p.job(), shown.to) == nil {
		raster, err := p.raster(ctx, in.request(backend, 0, 0, shown), shown)
		if err != nil {
			return nil, err
		}
		panels = append(panels, raster)
	}
	for point := range min(len(s.Results), shownPoints) {
		recorded, err := in.recordedPanels(ctx, backend, point, in.shown(point))
		if err != nil {
			return nil, err
		}
		panels = append(panels, recorded...)
	}
	return panels, nil
}

// cropped returns the part of a panel that lies in a span. A level line of two points is cut at its edges.
func cropped(panel figure.Panel, dt model.TimeStep, shown span) figure.Panel {
	part := timePanel(panel.Y, dt, shown)
	from, to := part.XSpan[0], part.XSpan[1]
	for _, curve := range panel.Curves {
		points := slices.Clone(curve.Points)
		if len(points) == 2 && points[0].Y == points[1].Y && points[0].X < to && points[1].X > from {
			points[0].X, points[1].X = max(points[0].X, from), min(points[1].X, to)
		}
		curve.Points = slices.DeleteFunc(points, func(p figure.Point) bool { return p.X < from || p.X > to })
		part.Curves = append(part.Curves, curve)
	}
	return part
}
