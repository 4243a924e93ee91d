package sweep

import (
	"crypto/sha256"
	"fmt"

	"github.com/spinwalk/spinwalk/internal/npy"
	"github.com/spinwalk/spinwalk/model"
)

// Inputs are users' own data. A point has them only when it is to be computed.
type Inputs struct {
	// Data takes the place of random patterns, with any labels folded in.
	Data *model.Patterns
	// Stack, in place of Data, has the patterns of seed k at index k. All are of one size.
	Stack []*model.Patterns
	// Weights take the place of a network's rule.
	Weights *model.Weights
	// Files holds the contents of the files that parameters name, by those names. The points of a report have them too.
	Files map[string][]byte
}

// These parameters mark an experiment that takes users' own inputs. Their values are the inputs' fingerprints, so
// a run folder knows them from any others, wherever their files are kept.
var (
	DataParam    = Param{Name: "data", Kind: Word, Default: None, Input: "patterns"}
	WeightsParam = Param{Name: "matrix", Kind: Word, Default: None, Input: "weights"}
)

// ForSeed returns the inputs of one seed, which has its own instance of a stack.
func (in Inputs) ForSeed(seed uint64) Inputs {
	if len(in.Stack) > 0 {
		in.Data, in.Stack = in.Stack[seed], nil
	}
	return in
}

// checkStack returns a [model.InputError] unless all instances of a stack have one size.
func (in Inputs) checkStack() error {
	for k, instance := range in.Stack {
		if in.Data != nil {
			return model.Invalid("a study takes either one set of patterns or a stack, but has both")
		}
		if instance == nil || instance.N != in.Stack[0].N || len(instance.Rows) != len(in.Stack[0].Rows) {
			return model.Invalid("instance %d of the stack does not have the size of the first", k)
		}
	}
	return nil
}

// fingerprints returns the values of the parameters that stand for the inputs, by their names.
func (in Inputs) fingerprints() map[string]string {
	texts := map[string]string{}
	if in.Data != nil {
		texts[DataParam.Name] = fingerprint(len(in.Data.Rows), func(mu int) []uint64 { return in.Data.Rows[mu] })
	}
	if len(in.Stack) > 0 {
		// The size sets it apart from one set of the same rows, and from another cut of them.
		patterns := len(in.Stack[0].Rows)
		row := func(k int) []uint64 { return in.Stack[k/patterns].Rows[k%patterns] }
		texts[DataParam.Name] = fmt.Sprintf("stack-%dx%d-%s",
			len(in.Stack), patterns, fingerprint(len(in.Stack)*patterns, row))
	}
	if in.Weights != nil {
		texts[WeightsParam.Name] = fingerprint(in.Weights.N(), in.Weights.Row)
	}
	return texts
}

func fingerprint[T uint64 | float32](rows int, row func(int) []T) string {
	hash := sha256.New()
	for i := range rows {
		hash.Write(npy.Bytes(row(i)))
	}
	return fmt.Sprintf("sha256-%x", hash.Sum(nil)[:8])
}
