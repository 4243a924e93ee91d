// Package model says what spinwalk computes: the jobs, their results, the random streams behind
// them, and the [Backend] interface that runs them.
//
// A result depends on the job and the seed and on nothing else. Every backend, instruction set,
// thread count and batch size gives the same bits. Users publish seeds, so the streams are frozen
// under [StreamVersion].
package model
