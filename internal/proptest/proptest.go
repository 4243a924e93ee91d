// Package proptest runs property tests with a fixed seed, so that they pass or fail alike everywhere.
package proptest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is [rapid.Check]. The flag -rapid.seed selects other cases than the usual ones.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	settings := map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(settings, given.Name) })
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
