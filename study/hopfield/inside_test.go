package hopfield

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/spinwalk/spinwalk/cpu"
	networks "github.com/spinwalk/spinwalk/internal/hopfield"
	"github.com/spinwalk/spinwalk/internal/ram"
	"github.com/spinwalk/spinwalk/model"
	"github.com/spinwalk/spinwalk/study"
	"github.com/spinwalk/spinwalk/study/datafile"
)

func cpuMachine(t *testing.T) study.Machine {
	t.Helper()
	backend, err := cpu.New(cpu.Options{})
	check(t, err)
	return study.Machine{Backend: backend}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// correlatedNetwork stores patterns as alike as pictures are, of which the last repeats the first.
func correlatedNetwork(n, count int, rule model.Rule) Network {
	drawn := model.Memory{N: n, P: count, Correlation: 0.4}
	memory := &datafile.Memory{Patterns: *drawn.Patterns(1), Rule: string(rule)}
	memory.Rows[count-1] = memory.Rows[0]
	for mu := range count {
		memory.Names = append(memory.Names, strconv.Itoa(mu))
	}
	return Network{Memory: memory}
}

// numbersOf reads CSV into a number for each name in each row.
func numbersOf(t *testing.T, text string) (records []map[string]float64) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	check(t, err)
	for _, row := range rows[1:] {
		record := map[string]float64{}
		for k, name := range rows[0] {
			record[name], err = strconv.ParseFloat(row[k], 64)
			check(t, err)
		}
		records = append(records, record)
	}
	return records
}

func TestWideNetworksRecallAsTheirMatrixDoes(t *testing.T) {
	network := correlatedNetwork(301, 20, model.Projection)
	wide, err := networks.NewWide(t.Context(), &network.Patterns)
	check(t, err)
	for _, dynamics := range []model.Dynamics{model.Sync, model.Async} {
		for _, temperature := range []float64{0, 0.3} {
			job := model.NewRecall(Remember(&network.Patterns, model.Projection))
			job.Probing = model.Probing{Probes: 6, Noise: 0.4, Sweeps: 8, Trace: true, History: true}
			job.Dynamics, job.Temperature = dynamics, temperature
			seeds := model.Seeds{First: 3, Count: 1}
			results, err := model.Collect(t.Context(), cpuMachine(t).Backend.Recall, job, seeds)
			check(t, err)
			for k, want := range results[0].Probes {
				got, err := wide.Recall(t.Context(), &job, 3, k)
				check(t, err)
				if !reflect.DeepEqual(got.History, want.History) || got.End != want.End {
					t.Fatalf("%s at T = %g: probe %d takes another way", dynamics, temperature, k)
				}
				for sweep, moment := range want.Trace {
					if math.Abs(got.Trace[sweep].Energy-moment.Energy) > 1e-6 {
						t.Errorf("the energy is %g, want %g", got.Trace[sweep].Energy, moment.Energy)
					}
				}
			}
		}
	}
}

func TestLargePicturesNeedNoBackend(t *testing.T) {
	network := correlatedNetwork(256*256, 5, model.Projection)
	r := Recall{Network: network, Cues: network.Memory, Noises: []float64{0, 0.3}, Sweeps: 9, Dynamics: model.Async}
	check(t, r.Validate())
	results, err := r.Run(t.Context(), study.Machine{})
	check(t, err)
	for _, result := range results {
		if result.Verdict != Exact || result.CueOverlap != 1 || result.Noise == 0 && result.Sweeps != 1 {
			t.Errorf("cue %d at noise %g is %s after %d sweeps",
				result.Cue, result.Noise, result.Verdict, result.Sweeps)
		}
	}
}

func TestRecallTracesEveryOverlapAndTheEnergy(t *testing.T) {
	network := correlatedNetwork(200, 4, model.Hebb)
	r := Recall{
		Network: network, Cues: network.Memory, Noises: []float64{0.1, 0.25}, Sweeps: 9, Dynamics: model.Async,
		History: true, Energy: true,
	}
	results, err := r.Run(t.Context(), cpuMachine(t))
	check(t, err)
	var text strings.Builder
	check(t, r.WriteCourses(t.Context(), &text, results))
	records := numbersOf(t, text.String())
	if len(records) < 8*2*4 {
		t.Fatalf("there are %d rows", len(records))
	}
	for k := 0; k < len(records); k += 4 {
		// The Hebbian energy is −½ Σ (m² − 1/N).
		var energy float64
		for _, record := range records[k : k+4] {
			energy -= (record["overlap"]*record["overlap"] - 1.0/200) / 2
			isStart := record["sweep"] == 0 && record["pattern"] == record["cue"]
			if isStart && math.Abs(record["overlap"]-(1-2*record["noise"])) > 1e-12 {
				t.Errorf("a cue starts at %v", record)
			}
		}
		if math.Abs(records[k]["energy"]-energy) > 1e-12 {
			t.Errorf("%v must have the energy %g", records[k], energy)
		}
	}
}

func TestTheFigureShowsWhatTheTableHas(t *testing.T) {
	network := correlatedNetwork(100, 20, model.Hebb)
	r := Recall{
		Network: network, Cues: network.Memory, Noises: []float64{0.1, 0.4}, Mask: Mask{Side: "top", Share: 0.3},
		Sweeps: 2, Dynamics: model.Async, Temperature: 2,
	}
	results, err := r.Run(t.Context(), cpuMachine(t))
	check(t, err)
	sheet, err := r.Figure(t.Context(), cpuMachine(t), results, true)
	check(t, err)
	if len(sheet.Rows) != MostShown {
		t.Fatalf("the figure has %d rows", len(sheet.Rows))
	}
	for k, row := range sheet.Rows {
		if !reflect.DeepEqual(row[3].Pattern, results[k].Final.Packed) {
			t.Errorf("row %d shows another result", k)
		}
	}
}

func TestRealNoiseHasTheGivenDeviation(t *testing.T) {
	const pixels = 10_000
	values := &datafile.RealPatterns{Rows: [][]float32{make([]float32, 3*pixels)}, Channels: 3, White: 255}
	memory := &datafile.Memory{Patterns: model.Patterns{N: pixels}, Real: values, Width: 100, Rule: SoftmaxRule}
	r := Recall{
		Network: Network{Memory: memory}, Cues: memory, Noises: []float64{0.2}, Mask: Mask{Side: "bottom", Share: 0.5},
		Sweeps: 1, History: true,
	}
	results, err := r.Run(t.Context(), study.Machine{})
	check(t, err)
	var squares float64
	for k, value := range results[0].History[0].Values {
		if isHidden := math.IsNaN(float64(value)); isHidden != (k >= 3*pixels/2) {
			t.Fatalf("value %d is %g", k, value)
		} else if !isHidden {
			squares += float64(value * value)
		}
	}
	if deviation := math.Sqrt(squares / (3 * pixels / 2)); math.Abs(deviation-51) > 1.2 {
		t.Errorf("the deviation is %g, want 51", deviation)
	}
}

func TestSoftmaxHistoriesPastTheMemoryAreRefused(t *testing.T) {
	const pixels = 100
	values := &datafile.RealPatterns{Rows: [][]float32{make([]float32, pixels)}, Channels: 1, White: 255}
	memory := &datafile.Memory{Patterns: model.Patterns{N: pixels}, Real: values, Width: 10, Rule: SoftmaxRule}
	r := Recall{Network: Network{Memory: memory}, Cues: memory, Sweeps: 100, History: true}
	run := func(bytes int64) error {
		return r.runSoftmax(t.Context(), study.Machine{}, make([]Recollection, 3), ram.Limits{Shared: bytes})
	}
	// Each of the three recalls keeps its cue and one step, at four bytes a value.
	const needed = 3 * 2 * 4 * pixels
	check(t, run(needed))
	if err := run(needed - 1); err == nil || !strings.Contains(err.Error(), "do not fit in memory") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestShownWeightsAreThoseOfTheRule(t *testing.T) {
	const n = 90
	for _, rule := range []model.Rule{model.Hebb, model.Storkey, model.Projection} {
		network := correlatedNetwork(n, 5, rule)
		path := filepath.Join(t.TempDir(), "weights.npy")
		check(t, network.WriteWeights(t.Context(), path))
		saved, err := datafile.ReadMatrix(path)
		check(t, err)
		weights := saved.Dense().Float32s()
		sample, err := network.weightsAt(t.Context(), 3)
		check(t, err)
		for k := range 30 * 30 {
			weight := sample.Row(k / 30)[k%30]
			if want := weights[3*(k/30)*n+3*(k%30)]; weight != want {
				t.Fatalf("%s: sample %d is %g, want %g", rule, k, weight, want)
			}
		}
		signs := network.Dense().Int8s()
		for i := range n {
			var field float64
			for j := range n {
				field += float64(weights[i*n+j]) * float64(signs[n+j])
				var sum float64
				for mu := 0; mu < 5 && i != j; mu++ {
					sum += float64(signs[mu*n+i] * signs[mu*n+j])
				}
				if rule == model.Hebb && math.Abs(float64(weights[i*n+j])-sum/n) > 1e-7 {
					t.Fatalf("weight %d, %d is %g, want %g", i, j, weights[i*n+j], sum/n)
				}
			}
			if rule == model.Projection && math.Abs(field-float64(signs[n+i])) > 1e-5 {
				t.Fatalf("the field on neuron %d is %g", i, field)
			}
		}
	}
}

func TestShownOverlaps(t *testing.T) {
	signs := &datafile.Memory{Patterns: model.Patterns{N: 4, Rows: []model.Bits{{0b0011}, {0b0101}, {0b1100}}}}
	values := &datafile.Memory{
		Patterns: model.Patterns{N: 4},
		Real:     &datafile.RealPatterns{Rows: [][]float32{{9, 9, 1, 1}, {3, 2, 3, 2}, {0, 0, 5, 5}}},
	}
	for _, memory := range []*datafile.Memory{signs, values} {
		memory.Names = []string{"a", "b", "c"}
		inside, err := LookInside(t.Context(), Network{Memory: memory})
		check(t, err)
		if want := []float32{1, 0, -1, 0, 1, 0, -1, 0, 1}; !reflect.DeepEqual(inside.Overlaps, want) {
			t.Errorf("the overlaps are %v", inside.Overlaps)
		}
		if first := inside.Table()[0]; first.Value("closest") != "c" || first.Float("overlap") != -1 {
			t.Errorf("the first row is %v", first)
		}
	}
}

func rateCourses(t *testing.T, options string) []map[string]float64 {
	t.Helper()
	summary := measure(t, rates, options, 1)
	view := rateView{{Point: summary.Results[0].Point, Seeds: model.Seeds{Count: 1}}}
	var text strings.Builder
	check(t, view.Write(t.Context(), cpuMachine(t), summary, "overlaps", &text))
	return numbersOf(t, text.String())
}

func TestTheExerciseShowsAllFourOverlaps(t *testing.T) {
	records := rateCourses(t, "n=64 patterns=4 orthogonal=true self-coupling=true beta=2 contrast=0.1")
	if len(records) != 4*10*4 {
		t.Fatalf("there are %d rows", len(records))
	}
	for _, record := range records {
		m := 0.1
		for range int(record["sweep"]) {
			m = math.Tanh(2 * m)
		}
		// Half of the neurons have the rate (1 + m)/2, and the others 1 less that, which has the same integral.
		integral := quad.Fixed(func(f float64) float64 { return math.Atanh(2*f - 1) }, 0, (1+m)/2, 1000, nil, 0)
		energy := -m*m/4 + integral/2
		if record["pattern"] != record["probe"] {
			m = 0
		}
		if math.Abs(record["overlap"]-m) > 1e-5 || math.Abs(record["energy"]-energy) > 1e-5 {
			t.Errorf("%v must have the overlap %g and the energy %g", record, m, energy)
		}
	}
}

func TestTheEnergyOfRatesFalls(t *testing.T) {
	for _, options := range []string{
		"gain=sigmoid", "gain=linear threshold=-0.1", "gain=step", "rule=projection", "field=raw", "activity=0.2",
	} {
		records := rateCourses(t, "n=100 patterns=5 noise=0.2 dynamics=continuous sweeps=100 "+options)
		for k := 5; k < len(records); k += 5 {
			if records[k]["energy"] > records[k-5]["energy"]+1e-7 {
				t.Fatalf("%s: the energy rises to %v", options, records[k])
			}
		}
		if fall := records[0]["energy"] - records[len(records)-1]["energy"]; fall < 0.005 {
			t.Errorf("%s: the energy falls by %g", options, fall)
		}
	}
}

// At this load a smaller network would lose its diagonal, and be run to find its fixed points.
func TestWideNetworksHoldTheirPatternsAtAHighLoad(t *testing.T) {
	const n = model.MaxMatrixNeurons + 1
	network := correlatedNetwork(n, n/8+1, model.Projection)
	check(t, network.Validate())
	unstable, err := network.Unstable(t.Context(), cpuMachine(t).Backend)
	if err != nil || unstable != nil {
		t.Errorf("got %v and %v, want no unstable pattern", unstable, err)
	}
}
