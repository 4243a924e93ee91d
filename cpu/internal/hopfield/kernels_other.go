//go:build !amd64

package hopfield

var vector = portable
