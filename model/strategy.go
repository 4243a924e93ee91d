package model

import (
	"slices"
	"strings"
)

// A Strategy is a way of learning patterns by a random walk.
type Strategy string

// The strategies. docs/models.md defines each.
const (
	SWF            Strategy = "swf"
	DWF            Strategy = "dwf"
	MaxStability   Strategy = "maxstability"
	WalkLearning   Strategy = "walklearning"
	Pair           Strategy = "pair"
	PairRelearning Strategy = "pair-relearning"
)

// A Move is one step of a walk. No move unlearns a pattern.
type Move uint32

// The moves.
const (
	// SingleFlip flips one weight that raises every barely learned pattern.
	SingleFlip Move = iota
	// DoubleFlip flips two weights that each raise every pattern within two flips of being lost.
	DoubleFlip
	// PairFlip flips any two weights whose joint flip loses no pattern.
	PairFlip
)

// Flips returns the number of weights that the move flips.
func (m Move) Flips() int {
	if m == SingleFlip {
		return 1
	}
	return 2
}

// A Protocol decides which pattern a walker works on next, and when it gives up.
type Protocol uint32

// The protocols.
const (
	// Sequential learns the patterns in order until it is stuck.
	Sequential Protocol = iota
	// Maximising also walks away from the barely learned patterns now and then.
	Maximising
	// Relearning sets the barely learned patterns aside when it is stuck, and learns them again later.
	Relearning
)

type recipe struct {
	strategy Strategy
	move     Move
	protocol Protocol
}

var recipes = []recipe{
	{SWF, SingleFlip, Sequential},
	{DWF, DoubleFlip, Sequential},
	{MaxStability, SingleFlip, Maximising},
	{WalkLearning, SingleFlip, Relearning},
	{Pair, PairFlip, Sequential},
	{PairRelearning, PairFlip, Relearning},
}

// Strategies lists all strategies.
func Strategies() []Strategy {
	all := make([]Strategy, len(recipes))
	for i, r := range recipes {
		all[i] = r.strategy
	}
	return all
}

// Move returns the move that the strategy makes.
func (s Strategy) Move() Move { return s.recipe().move }

// Protocol returns the protocol that the strategy follows.
func (s Strategy) Protocol() Protocol { return s.recipe().protocol }

// recipe returns the zero recipe for an unknown strategy.
func (s Strategy) recipe() recipe {
	if i := slices.IndexFunc(recipes, func(r recipe) bool { return r.strategy == s }); i >= 0 {
		return recipes[i]
	}
	return recipe{}
}

// Validate returns an [InputError] if the strategy is unknown.
func (s Strategy) Validate() error {
	if s.recipe().strategy != "" {
		return nil
	}
	names := make([]string, len(recipes))
	for i, r := range recipes {
		names[i] = string(r.strategy)
	}
	return Invalid("unknown strategy %q: choose from %s", string(s), strings.Join(names, ", "))
}
