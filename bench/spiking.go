package bench

func spikingCases() []Case { return nil }
