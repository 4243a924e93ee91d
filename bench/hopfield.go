package bench

func hopfieldCases() []Case { return nil }
