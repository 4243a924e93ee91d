// The protocol of maxstability: the twin of cpu/maxstability.go.
#pragma once

#include "flips.cuh"
#include "sequential.cuh"

template <class S>
INLINE Errand maxStability(Walker<S> &w, Stop end) {
    enum Stage : u32 { Learning, Loosening };
    auto team = Walker<S>::Lanes::alone();
    bool justLearned = w.stage == Learning;
    if (justLearned && end != Arrived) return learnInOrder(w, end);

    if (end != Arrived) {
        // Stuck while loosening: go back to the first weights that had the fewest barely learned.
        w.eachQuad([&](u32 q) { w.weightsOf(q) = w.vector(Best)[q]; });
#pragma unroll 1
        for (u32 mu = 0; mu <= w.learned; mu++) track(w, mu);
    }
    if (w.plan.traces) {
        u32 frozen = w.plan.n - findFlippable(w, team).total;
        Step &step = w.template array<Step>(w.plan.traceAt)[w.learned];
        if (w.lane() == 0 && justLearned) step = {w.moves - w.began, frozen, frozen};
        if (w.lane() == 0) step.frozenMaximised = frozen;
    }
    if (justLearned && (w.learned + 1) * w.plan.fractionParts % w.plan.fractionUnit < w.plan.fractionParts) {
        w.stage = Loosening;
        w.deadline = w.moves + w.plan.moveLimit;
    }
    if (w.stage == Loosening && end == Arrived && (w.fewest = team.sum(countTightInLane(w))) > 0) {
        w.keepWeights(Best);
        return Loosen;
    }
    w.stage = Learning;
    return learnInOrder(w, Arrived);
}
