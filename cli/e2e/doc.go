// Package e2e tests the program as users run it: in real processes, with real signals and, on
// request, a real Slurm. It has no code of its own.
package e2e
