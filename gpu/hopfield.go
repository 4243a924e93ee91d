package gpu

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spinwalk/spinwalk/model"
)

// Recall implements [model.Backend].
func (b *Backend) Recall(ctx context.Context, tasks []model.Task[model.Recall], deliver func(int, model.RecallResult) error) error {
	return runNetworks(ctx, b, tasks, deliver, func(s *session, job *model.Recall) (networkRun[model.Recalled], error) {
		r := newRecallRun(s, job, s.hasTensorCores())
		return r, s.prove(r.shape.name, func() (bool, error) { return knownRecallPasses(s, r.shape) })
	})
}

// Rate implements [model.Backend].
func (b *Backend) Rate(ctx context.Context, tasks []model.Task[model.Rate], deliver func(int, model.RateResult) error) error {
	return runNetworks(ctx, b, tasks, deliver, func(s *session, job *model.Rate) (networkRun[model.Relaxed], error) {
		r := newRateRun(s, job)
		return r, s.prove(r.shape.name, func() (bool, error) { return knownRatePasses(s, job) })
	})
}

func (s *session) hasTensorCores() bool { return s.Properties().Major >= 8 }

// A networkRun fills in the results of its batch's seeds, whose patterns have been drawn.
type networkRun[P any] interface {
	base() *batch
	run(results []model.Probed[P]) error
}

func (b *batch) base() *batch { return b }

func runNetworks[J model.Job, P any](ctx context.Context, b *Backend, tasks []model.Task[J], deliver func(int, model.Probed[P]) error,
	begin func(*session, *J) (networkRun[P], error),
) error {
	queue, err := model.NewQueue(tasks, deliver)
	if err != nil {
		return err
	}
	return b.each(ctx, func(s *session) error {
		var r networkRun[P]
		// Results are delivered while the card works on the next batch.
		delivered := make(chan error, 1)
		delivered <- nil
		for current := -1; ; {
			task, seeds := queue.Take(min(batchProbes, ceilDiv(queue.Left(), uint64(s.cards))))
			if seeds.Count == 0 {
				return <-delivered
			}
			var err error
			if task != current {
				if r != nil {
					err = s.release(r.base().address)
				}
				if current = task; err == nil {
					r, err = begin(s, &tasks[task].Job)
				}
				if err == nil {
					err = r.base().open(seeds.Count)
				}
			}
			for err == nil && seeds.Count > 0 {
				var results []model.Probed[P]
				if results, err = runBatch(r, &seeds); err != nil {
					break
				}
				if err := <-delivered; err != nil {
					return err
				}
				go func() {
					finished := make([]model.Delivery[model.Probed[P]], len(results))
					for k, result := range results {
						finished[k] = model.Delivery[model.Probed[P]]{Task: task, Result: result}
					}
					delivered <- queue.Deliver(finished)
				}()
			}
			if err != nil {
				return cmp.Or(<-delivered, err)
			}
		}
	})
}

// runBatch takes as many of the seeds as fit a batch, and returns their results.
func runBatch[P any](r networkRun[P], seeds *model.Seeds) ([]model.Probed[P], error) {
	b := r.base()
	some := model.Seeds{First: seeds.First, Count: min(seeds.Count, b.mostSeeds)}
	seeds.First, seeds.Count = seeds.First+some.Count, seeds.Count-some.Count
	var results []model.Probed[P]
	for probes := range slices.Chunk(make([]P, int(some.Count)*b.probing.Probes), b.probing.Probes) {
		results = append(results, model.Probed[P]{Seed: some.First + uint64(len(results)), Probes: probes})
	}
	if err := b.draw(some); err != nil {
		return nil, err
	}
	return results, r.run(results)
}

type recallRun struct {
	batch
	job       *model.Recall
	couplings []*model.Couplings // by seed, or one for all
}

func newRecallRun(s *session, job *model.Recall, tensorCores bool) *recallRun {
	r := &recallRun{batch: batch{session: s, memory: &job.Memory, probing: &job.Probing}, job: job}
	r.shape, r.plan = recallPlan(job, tensorCores)
	return r
}

func (r *recallRun) couplingsOf(seed int) *model.Couplings { return r.couplings[seed%len(r.couplings)] }

func (r *recallRun) run(results []model.RecallResult) error {
	job := r.job
	if err := r.prepare(len(results)); err != nil {
		return err
	}
	patterns := make([][]model.Bits, len(results))
	for k := 0; job.Trace && !job.NeedsMatrix() && k < len(results); k++ {
		patterns[k] = job.Patterns(results[k].Seed).Rows
	}
	return r.sweep(func(status []probeStatus, round uint32) error {
		state, err := r.states()
		if err != nil {
			return err
		}
		return eachProbe(&r.batch, results, status, round, func(seed, slot int, probe *model.Recalled, target model.Bits) {
			job.Record(probe, target, state(slot), patterns[seed], r.couplingsOf(seed))
			if status[slot].end == 0 {
				return
			}
			probe.N, probe.Sweeps, probe.End = job.N, int(status[slot].sweeps), status[slot].end
			if probe.Overlap, probe.Packed = job.Overlap(target, state(slot)), state(slot); job.Records() {
				probe.Packed = slices.Clone(probe.Packed) // or it would keep this round's download alive
			}
		})
	})
}

// prepare uploads the couplings, and the heat that goes with their scale.
func (r *recallRun) prepare(seeds int) error {
	job := r.job
	if r.couplings == nil || !job.SameForAllSeeds() {
		r.couplings = make([]*model.Couplings, r.networks(r.plan.sharesMatrix, uint64(seeds)))
		err := r.uploadMatrices(func(seed int, weights *model.Weights) []byte {
			r.couplings[seed] = weights.Couplings()
			row := make([]int32, job.N)
			return transposed(job.N, func(i int) []int32 {
				r.couplings[seed].Row(row, i)
				return row
			})
		})
		if err != nil {
			return err
		}
	}
	if job.Temperature == 0 {
		return nil
	}
	heats, logarithms := make([]uint64, seeds), model.Logarithms()
	for seed := range heats {
		heats[seed] = math.Float64bits(job.Firing(r.couplingsOf(seed)).Heat)
	}
	return cmp.Or(r.Upload(r.plan.heats, asBytes(heats)), r.Upload(r.plan.logarithms, asBytes(logarithms[:])))
}

type rateRun struct {
	batch
	job      *model.Rate
	uploaded bool
}

func newRateRun(s *session, job *model.Rate) *rateRun {
	r := &rateRun{batch: batch{session: s, memory: &job.Memory, probing: &job.Probing, rates: true}, job: job}
	r.shape, r.plan = ratePlan(job)
	return r
}

func (r *rateRun) run(results []model.RateResult) error {
	job := r.job
	if !r.uploaded {
		if err := r.uploadMatrices(func(_ int, weights *model.Weights) []byte { return transposed(job.N, weights.Row) }); err != nil {
			return err
		}
		r.uploaded = job.SameForAllSeeds()
	}
	return r.sweep(func(status []probeStatus, round uint32) error {
		rates, err := r.download(len(status), round)
		if err != nil {
			return err
		}
		return eachProbe(&r.batch, results, status, round, func(_, slot int, probe *model.Relaxed, target model.Bits) {
			if job.Record(probe, target, rates[slot*job.N:][:job.N]); status[slot].end != 0 {
				probe.Sweeps, probe.End = int(status[slot].sweeps), status[slot].end
				job.Finish(probe, target, rates[slot*job.N:][:job.N])
			}
		})
	})
}

// download returns the rates of all probes. Before the first sweep the card has only their cues.
func (r *rateRun) download(probes int, round uint32) ([]float32, error) {
	rates := make([]float32, probes*r.job.N)
	if round > 0 {
		return rates, r.Download(asBytes(rates), r.plan.rates)
	}
	cue, err := r.states()
	for slot := range probes {
		r.job.Start(rates[slot*r.job.N:], cue(slot))
	}
	return rates, err
}
