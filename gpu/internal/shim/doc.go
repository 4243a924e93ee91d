// Package shim lets a program that uses gorgonia.org/cu be built without the CUDA toolkit and start
// without a driver.
//
// cu includes cuda.h, links with -lcuda and exits at start if cuInit fails. The Makefile points it
// at the header in include and the empty archive in lib. This package defines the driver's
// functions instead, as forwarders into a libcuda.so.1 that is loaded only by Open.
package shim
