package cpu

// Tiers lists the tiers that this processor can run, from slowest to fastest.
func Tiers() []Tier { return []Tier{Portable} }

func vectorKernel(Tier, shape) kernel { return moveWalkers }
