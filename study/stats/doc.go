// Package stats accumulates means and spreads without rounding.
//
// Backends deliver seeds in no fixed order, and a study may be split over shards and restarts. Sums
// are therefore kept exactly and rounded once, so a summary has the same bits however it came about.
package stats
