//go:build !amd64

package random

func drawFirstBlocks([]uint64, uint64, uint32, uint32, uint32) (words int) { return 0 }
