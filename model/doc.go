// Package model says what spinwalk computes: the jobs, their results, the random streams behind
// them, and the [Backend] interface that runs them.
//
// A result depends on the job and the seed and on nothing else. Every backend, instruction set,
// thread count and batch size gives the same bits, or for a [Rate] the same within [RateTolerance].
// Users publish seeds, so the streams are frozen under [StreamVersion].
//
// A program needs a job ([Walk], [Solve], [Enumerate], [Recall], [Rate], [NoisyNeuron],
// [RandomNetwork] or [Population]), [Collect] to run it, and [Patterns] and [Weights] for data of
// its own. The rest, such as [Queue], is what backends share so that they agree, and may change.
package model
