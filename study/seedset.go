package study

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/spinwalk/spinwalk/model"
)

const pageSeeds = 1024

// A seedSet takes about one bit for each seed in a dense range. The zero value is empty.
type seedSet struct {
	pages map[uint64]*[pageSeeds / 64]uint64
}

func (s *seedSet) has(seed uint64) bool {
	page := s.pages[seed/pageSeeds]
	return page != nil && page[seed%pageSeeds/64]>>(seed%64)&1 != 0
}

// add reports whether the seed is new.
func (s *seedSet) add(seed uint64) bool {
	page := s.pages[seed/pageSeeds]
	if page == nil {
		if s.pages == nil {
			s.pages = map[uint64]*[pageSeeds / 64]uint64{}
		}
		page = new([pageSeeds / 64]uint64)
		s.pages[seed/pageSeeds] = page
	}
	word, bit := &page[seed%pageSeeds/64], uint64(1)<<(seed%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (s *seedSet) ranges() seedRanges {
	var runs []model.Seeds
	for number, page := range s.pages {
		start := len(runs)
		for k, word := range page {
			for word != 0 {
				skipped := bits.TrailingZeros64(word)
				count := bits.TrailingZeros64(^(word >> skipped))
				runs = append(runs, model.Seeds{First: number*pageSeeds + uint64(64*k+skipped), Count: uint64(count)})
				word &^= 1<<(skipped+count) - 1
			}
		}
		runs = runs[:start+len(unite(runs[start:]))]
	}
	return unite(runs)
}

// seedRanges are sorted, and neither overlap nor touch.
type seedRanges []model.Seeds

func end(s model.Seeds) uint64 { return s.First + s.Count }

// unite returns the union of the ranges, in their storage.
func unite(ranges []model.Seeds) seedRanges {
	slices.SortFunc(ranges, func(a, b model.Seeds) int { return cmp.Compare(a.First, b.First) })
	union := ranges[:0]
	for _, r := range ranges {
		if last := len(union) - 1; last >= 0 && r.First <= end(union[last]) {
			union[last].Count = max(end(union[last]), end(r)) - union[last].First
		} else if r.Count > 0 {
			union = append(union, r)
		}
	}
	return union
}

// from returns the ranges that end after the seed.
func (r seedRanges) from(seed uint64) seedRanges {
	return r[sort.Search(len(r), func(i int) bool { return end(r[i]) > seed }):]
}

// stretch returns the longest start of within that the ranges cover.
func (r seedRanges) stretch(within model.Seeds) model.Seeds {
	if r = r.from(within.First); len(r) == 0 || r[0].First > within.First {
		return model.Seeds{First: within.First}
	}
	return model.Seeds{First: within.First, Count: min(end(r[0]), end(within)) - within.First}
}

func (r seedRanges) has(seed uint64) bool {
	return r.stretch(model.Seeds{First: seed, Count: 1}).Count == 1
}

// gaps returns the parts of within that the ranges do not cover.
func (r seedRanges) gaps(within model.Seeds) seedRanges {
	var gaps seedRanges
	at := within.First
	for _, covered := range r.from(at) {
		if covered.First >= end(within) {
			break
		}
		if covered.First > at {
			gaps = append(gaps, model.Seeds{First: at, Count: covered.First - at})
		}
		at = end(covered)
	}
	if at < end(within) {
		gaps = append(gaps, model.Seeds{First: at, Count: end(within) - at})
	}
	return gaps
}

func (r seedRanges) count() (total uint64) {
	for _, s := range r {
		total += s.Count
	}
	return total
}
