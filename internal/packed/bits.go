// Package packed holds vectors of ±1 values with one bit for each value.
package packed

import "math/bits"

// Bits is a packed vector of ±1 values. Value i is +1 if bit i%64 of word i/64 is set. Bits past the vector's end are
// zero.
type Bits []uint64

// New returns a vector of n values, all -1.
func New(n int) Bits { return make(Bits, Words(n)) }

// Words returns the number of words that hold n values.
func Words(n int) int { return (n + 63) / 64 }

// Trim clears the bits past the n values of a vector.
func Trim(b Bits, n int) {
	if n%64 != 0 {
		b[n/64] &= 1<<(n%64) - 1
	}
}

// Has reports whether value i is +1.
func (b Bits) Has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// Flip negates value i.
func (b Bits) Flip(i int) { b[i>>6] ^= 1 << (i & 63) }

// Negate negates the vector's n values.
func (b Bits) Negate(n int) {
	for k := range Words(n) {
		b[k] = ^b[k]
	}
	Trim(b, n)
}

// Count returns the number of values that are +1.
func (b Bits) Count() int {
	count := 0
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}

// Distance returns the number of places where b and other differ.
func (b Bits) Distance(other Bits) int {
	other = other[:len(b)]
	distance := 0
	for k, word := range b {
		distance += bits.OnesCount64(word ^ other[k])
	}
	return distance
}

// byteSigns holds the eight values that each byte stands for.
var byteSigns = func() (signs [256][8]int8) {
	for value := range signs {
		for bit := range 8 {
			signs[value][bit] = int8(value>>bit&1)*2 - 1
		}
	}
	return signs
}()

// Signs unpacks the vector's n values.
func (b Bits) Signs(n int) []int8 {
	signs := make([]int8, 64*Words(n))
	for k := range Words(n) {
		eights := signs[64*k:][:64]
		for j := range 8 {
			*(*[8]int8)(eights[8*j:]) = byteSigns[byte(b[k]>>(8*j))]
		}
	}
	return signs[:n]
}
