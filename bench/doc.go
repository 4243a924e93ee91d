// Package bench cross-checks backends against each other and times them.
//
// One list of cases, [Cases], drives both. A case's name is the filter that runs it again. The
// programs that speeds are compared with are in the folder baselines.
package bench
