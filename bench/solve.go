package bench

func solveCases() []Case { return nil }
