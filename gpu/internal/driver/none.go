//go:build !cuda || !linux

package driver

// Open fails, as this build has no CUDA.
func Open() (System, error) { return System{}, ErrNotBuilt }

// Installed reports false, as this build has no CUDA.
func Installed() bool { return false }
