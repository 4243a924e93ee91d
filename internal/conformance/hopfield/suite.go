package hopfieldtest

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"gorgonia.org/tensor"
	"pgregory.net/rapid"

	"github.com/spinwalk/spinwalk/internal/digest"
	"github.com/spinwalk/spinwalk/internal/proptest"
	"github.com/spinwalk/spinwalk/model"
)

// Conform holds a backend to the contract of [model.Backend] and to the plain networks.
func Conform(t *testing.T, backend model.Backend) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, model.Backend)
	}{
		{"binary networks", binaryNetworks}, {"rate networks", rateNetworks}, {"sizes", sizes}, {"ties", ties},
		{"identical patterns", identicalPatterns}, {"four patterns", fourPatterns}, {"golden digest", golden},
		{"unbalanced patterns", unbalancedPatterns}, {"own activity", ownActivity},
		{"bernoulli patterns", bernoulliPatterns},
		{"dense memories", denseMemories}, {"dense sizes", denseSizes}, {"dense ties", denseTies},
		{"dense order two", orderTwoIsHebb}, {"dense digest", denseGolden},
		{"many tasks", manyTasks}, {"cancel", cancel}, {"errors", failures},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, backend) })
	}
}

// Random returns a memory of random patterns.
func Random(n, p int, rule model.Rule) model.Memory { return model.Memory{N: n, P: p, Rule: rule} }

func weights(t T, n int, values []float64) *model.Weights {
	return must(model.NewWeights(tensor.New(tensor.WithShape(n, n), tensor.WithBacking(values))))(t)
}

func drawNetwork(t *rapid.T) (model.Memory, model.Probing, model.Seeds) {
	m := Random(rapid.IntRange(5, 70).Draw(t, "n"), rapid.IntRange(1, 20).Draw(t, "p"), model.Hebb)
	p := model.Probing{
		Probes: rapid.SampledFrom([]int{1, 2, 9}).Draw(
			t,
			"probes",
		),
		Noise: rapid.SampledFrom([]float64{0, 0.2, 0.5, 1}).Draw(t, "noise"),
		Sweeps: rapid.IntRange(
			1,
			5,
		).Draw(
			t,
			"sweeps",
		),
		Trace:   rapid.Bool().Draw(t, "trace"),
		History: rapid.Bool().Draw(t, "history"),
	}
	m.SelfCoupling = rapid.Bool().Draw(t, "self-coupling")
	kinds := []string{"hebb", "sparse", "correlated", "storkey", "projection", "weights"}
	kind := rapid.SampledFrom(kinds).Draw(t, "kind")
	switch kind {
	case "sparse":
		m.Activity = 0.25
		m.Offset = rapid.SampledFrom([]float64{0, 0.25, 0.3333}).Draw(t, "offset")
		m.NominalOverlap = rapid.Bool().Draw(t, "nominal overlap")
	case "correlated":
		m.Correlation = rapid.SampledFrom([]float64{0.3, 1}).Draw(t, "correlation")
	case "weights":
		random := rand.New(rand.NewPCG(1, uint64(m.P)))
		values := make([]float64, m.N*m.N)
		for i := range values {
			values[i] = random.NormFloat64() / math.Sqrt(float64(m.N))
		}
		p.Cues = m.Patterns(2)
		m = model.Wired(weights(t, m.N, values))
	default:
		m.Rule = model.Rule(kind)
	}
	if m.P > 0 && rapid.Bool().Draw(t, "own patterns") {
		m.Stored, m.Correlation = m.Patterns(1), 0
	}
	if m.P > 0 && rapid.Bool().Draw(t, "own cues") {
		p.Cues = m.Patterns(2)
	}
	return m, p, model.Seeds{
		First: rapid.Uint64Range(0, model.MaxSeed-9).Draw(t, "seed"),
		Count: rapid.Uint64Range(1, 2).Draw(t, "seeds"),
	}
}

func binaryNetworks(t *testing.T, backend model.Backend) {
	proptest.Check(t, func(t *rapid.T) {
		memory, probing, seeds := drawNetwork(t)
		job := model.NewRecall(memory)
		job.Probing = probing
		job.Dynamics = rapid.SampledFrom([]model.Dynamics{model.Sync, model.Async}).Draw(
			t,
			"dynamics",
		)
		job.Temperature = rapid.SampledFrom([]float64{0, 0, 0.4}).Draw(t, "temperature")
		Agree(t, backend, job, seeds)
	})
}

func rateNetworks(t *testing.T, backend model.Backend) {
	proptest.Check(t, func(t *rapid.T) {
		memory, probing, seeds := drawNetwork(t)
		job := model.NewRate(memory)
		// No field lands on this threshold, where rounding would decide the step.
		job.Probing = probing
		job.Beta = 1.25
		job.Threshold = job.Threshold + math.Pi/100
		job.Centred = rapid.Bool().Draw(t, "centred")
		job.Gain = rapid.SampledFrom([]model.Gain{model.Sigmoid, model.StepGain, model.ThresholdLinear}).Draw(t, "gain")
		job.TimeStep = rapid.SampledFrom([]float64{1, 0.25}).Draw(
			t,
			"dt",
		)
		job.Contrast = rapid.SampledFrom([]float64{1, 0.5}).Draw(
			t,
			"contrast",
		)
		AgreeOnRates(t, backend, job, seeds)
	})
}

// sizes crosses the widths of words, registers and tiles, in both N and P.
func sizes(t *testing.T, backend model.Backend) {
	for _, size := range [][2]int{{2, 1}, {64, 63}, {128, 64}, {257, 65}, {33, 1100}, {1030, 5}} {
		memory := Random(size[0], size[1], model.Hebb)
		for k, dynamics := range []model.Dynamics{model.Sync, model.Sync, model.Async} {
			job := model.NewRecall(memory)
			job.Dynamics = dynamics
			job.Probes = []int{17, 1, 1}[k]
			job.Noise = 0.3
			job.Sweeps = 2
			Agree(t, backend, job, model.Seeds{Count: 1})
		}
		job := model.NewRate(memory)
		job.Beta, job.Noise, job.Sweeps = 0.5, 0.3, 2
		AgreeOnRates(t, backend, job, model.Seeds{Count: 1})
	}
}

// ties gives the Hebb rule as real-valued weights, k/N, whose rounding must not break a tie.
func ties(t *testing.T, backend model.Backend) {
	const n = 21
	job := model.NewRecall(Random(n, 4, model.Hebb))
	job.Stored = job.Patterns(0)
	job.Probes = 40
	job.Noise = 0.5
	job.Sweeps = 1
	whole, _ := couplings(&job.Memory, 0)
	var fractions []float64
	for _, coupling := range slices.Concat(whole...) {
		fractions = append(fractions, float64(coupling)/n)
	}
	for _, job.Weights = range []*model.Weights{nil, weights(t, n, fractions)} {
		zeros := 0
		for probe, got := range Agree(t, backend, job, model.Seeds{Count: 1})[0].Probes {
			_, cue := aim(&job.Memory, &job.Probing, 0, probe)
			for i, row := range whole {
				field := dot(row, values(cue, n, -1))
				if field == 0 {
					zeros++
				}
				if got.Packed.Has(i) != (field >= 0) {
					t.Fatalf("probe %d: neuron %d has the field %d, but is on = %t", probe, i, field, got.Packed.Has(i))
				}
			}
		}
		if zeros < 50 {
			t.Errorf("only %d fields were zero", zeros)
		}
	}
}

func identicalPatterns(t *testing.T, backend model.Backend) {
	for _, rule := range []model.Rule{model.Hebb, model.Projection} {
		job := model.NewRecall(Random(400, 200, rule))
		job.Correlation, job.Noise, job.Probes = 1, 0.2, 8
		for _, got := range must(model.Collect(t.Context(), backend.Recall, job, model.Seeds{Count: 1}))(t)[0].Probes {
			if got.Overlap != 1 || got.Sweeps != 2 || got.End != model.FixedPoint {
				t.Errorf("200 copies of one pattern under %s gave %+v", rule, got)
			}
		}
	}
}

// fourPatterns is the lecture's exercise: m₃ ← tanh(βm₃), and the other overlaps stay 0.
func fourPatterns(t *testing.T, backend model.Backend) {
	patterns := must(model.OrthogonalPatterns(64, 4))(t)
	job := model.NewRate(model.Memorise(patterns, model.Hebb))
	job.Cues = &model.Patterns{N: 64, Rows: patterns.Rows[2:3]}
	job.SelfCoupling = true
	job.Beta = 2
	job.Contrast = 0.1
	job.History = true
	got := must(model.Collect(t.Context(), backend.Rate, job, model.Seeds{Count: 1}))(t)[0].Probes[0]
	want := []float64{
		0,
		0,
		0.1,
		0,
	}
	for sweep, rates := range got.History {
		wide := make([]float64, len(rates))
		for i, rate := range rates {
			wide[i] = float64(rate)
		}
		for mu, pattern := range patterns.Rows {
			if m := rateOverlap(0, pattern, wide); !near(m, want[mu], 1e-5) {
				t.Errorf("after %d sweeps, overlap %d is %g, not %g", sweep, mu+1, m, want[mu])
			}
		}
		want[2] = math.Tanh(job.Beta * want[2])
	}
	if got.End != model.FixedPoint || !near(got.Overlap, 0.957504, 1e-4) || !near(got.On-got.Off, got.Overlap, 1e-9) {
		t.Errorf("it ended as %s at %g, with rates %g and %g", got.End, got.Overlap, got.On, got.Off)
	}
}

// unbalancedPatterns starts rate networks on patterns that are one fifth active, which only the centred field holds.
func unbalancedPatterns(t *testing.T, backend model.Backend) {
	sparse := model.Memory{N: 100, P: 2, Activity: 0.2}
	for _, rule := range []model.Rule{model.Hebb, model.Projection} {
		for _, probes := range []int{2, 10} {
			job := model.NewRate(model.Memorise(sparse.Patterns(0), rule))
			job.Probes, job.Sweeps = probes, 30
			results := must(model.Collect(t.Context(), backend.Rate, job, model.Seeds{Count: 1}))(t)
			for _, probe := range results[0].Probes {
				if probe.Overlap < 0.97 {
					t.Errorf(
						"under %s, one of %d probes left its pattern for the overlap %g",
						rule,
						probes,
						probe.Overlap,
					)
				}
			}
		}
	}
}

// ownActivity retrieves a pattern that is twice as active as the rule assumes.
func ownActivity(t *testing.T, backend model.Backend) {
	drawn := model.Memory{N: 100, P: 1, Activity: 0.2}
	memory := model.Memorise(drawn.Patterns(0), model.Hebb)
	memory.Activity, memory.Offset = 0.1, 0.1
	for nominal, want := range map[bool]float64{false: 1, true: 2} {
		memory.NominalOverlap = nominal
		got := Agree(t, backend, model.NewRecall(memory), model.Seeds{Count: 1})[0].Probes[0].Overlap
		if got != want {
			t.Errorf("with NominalOverlap = %t the overlap is %g, not %g", nominal, got, want)
		}
	}
}

// bernoulliPatterns differ in size, and at the lower activity some are empty.
func bernoulliPatterns(t *testing.T, backend model.Backend) {
	memory := Random(140, 30, model.Hebb)
	memory.Ensemble = model.Bernoulli
	for _, activity := range []float64{0.003, 0.1, 0.5} {
		memory.Activity, memory.Offset = activity, activity
		job := model.NewRecall(memory)
		job.Noise, job.Sweeps, job.Trace = 0.02, 3, true
		for _, job := range inEveryWay(job) {
			Agree(t, backend, job, model.Seeds{Count: 2})
		}
	}
	rate := model.NewRate(memory)
	rate.Beta, rate.Sweeps = 1, 3
	AgreeOnRates(t, backend, rate, model.Seeds{Count: 2})
}

// golden guards the streams, and the rounding of the rules' weights.
func golden(t *testing.T, backend model.Backend) {
	var results []any
	for k, memory := range []model.Memory{
		Random(70, 12, model.Hebb),
		Random(70, 40, model.Storkey),
		{N: 70, P: 30, Rule: model.Projection, Correlation: 0.2},
		{N: 70, P: 30, Rule: model.Hebb, Activity: 0.1, Offset: 0.1},
	} {
		job := model.NewRecall(memory)
		job.Dynamics = []model.Dynamics{model.Async, model.Sync}[k%2]
		job.Probes = 2
		job.Noise = 0.1
		job.Temperature = 0.3
		job.Sweeps = 3
		job.Trace = true
		results = append(
			results,
			must(model.Collect(t.Context(), backend.Recall, job, model.Seeds{First: 1 << 40, Count: 2}))(t),
		)
	}
	if got := digest.Of(results...); got != "a1c04c975a8bb9c0" {
		t.Errorf("the digest is %s", got)
	}
}

func manyTasks(t *testing.T, backend model.Backend) {
	var tasks []model.Task[model.Recall]
	want := map[[2]uint64]model.RecallResult{}
	got := map[[2]uint64]model.RecallResult{}
	stored := new(Random(12, 3, model.Hebb)).Patterns(0)
	for i, n := range []int{11, 140, 12, 12, 12, 300, 9, 31} {
		job := model.NewRecall(Random(n, 1+n/8, []model.Rule{model.Hebb, model.Hebb, model.Storkey}[i%3]))
		job.Noise, job.Dynamics = 0.2, []model.Dynamics{model.Async, model.Sync}[i%2]
		if n == 12 {
			job.Memory = model.Memorise(stored, job.Rule)
		}
		tasks = append(
			tasks,
			model.Task[model.Recall]{Job: job, Seeds: model.Seeds{First: uint64(5 * i), Count: uint64(i * 3 % 7)}},
		)
	}
	for i, task := range tasks {
		for k := range task.Seeds.Count {
			want[[2]uint64{uint64(i), task.Seeds.First + k}] = PlainRecall(task.Job, task.Seeds.First+k)
		}
	}
	calls := 0
	err := backend.Recall(t.Context(), tasks, func(task int, r model.RecallResult) error {
		got[[2]uint64{uint64(task), r.Seed}] = r
		calls++
		return nil
	})
	if err != nil || calls != len(want) || !reflect.DeepEqual(got, want) {
		t.Errorf("%d results came for %d seeds, or some are wrong: %v", calls, len(want), err)
	}
}

func cancel(t *testing.T, backend model.Backend) {
	recall := model.NewRecall(Random(20, 2, model.Hebb))
	rate := model.NewRate(Random(20, 2, model.Hebb))
	endless := model.Seeds{
		Count: 1 << 50,
	}
	recall.Temperature = 1
	recall.Sweeps = model.MaxProbeSweeps
	rate.Tolerance = 0
	rate.Sweeps = model.MaxSweeps
	for _, run := range []func(context.Context) (any, error){
		func(ctx context.Context) (any, error) { return model.Collect(ctx, backend.Recall, recall, endless) },
		func(ctx context.Context) (any, error) { return model.Collect(ctx, backend.Rate, rate, endless) },
		func(ctx context.Context) (any, error) {
			return model.Collect(ctx, backend.Recall, model.NewRecall(Random(4000, 3000, model.Storkey)), endless)
		},
	} {
		ctx, stop := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if _, err := run(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a run ended with %v, not with the context's error", err)
		}
		stop()
	}
}

func failures(t *testing.T, backend model.Backend) {
	full, calls := errors.New("disk full"), 0
	refuse := func(int, model.RecallResult) error {
		calls++
		return full
	}
	good := model.Task[model.Recall]{Job: model.NewRecall(Random(9, 1, model.Hebb)), Seeds: model.Seeds{Count: 1 << 50}}
	if err := backend.Recall(
		t.Context(),
		[]model.Task[model.Recall]{good},
		refuse,
	); !errors.Is(err, full) ||
		calls != 1 {
		t.Errorf("a refusal gave %v after %d calls", err, calls)
	}
	err := backend.Recall(t.Context(), []model.Task[model.Recall]{good, {}}, refuse)
	if _, ok := errors.AsType[*model.InputError](err); !ok || calls != 1 {
		t.Errorf("a bad job gave %v after %d more calls", err, calls-1)
	}
}
