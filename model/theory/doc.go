// Package theory holds the analytic and mean-field results that stand beside the simulations.
//
// They are computed in float64 with the standard library, so their last digits may differ between
// architectures. No simulation depends on them.
package theory
