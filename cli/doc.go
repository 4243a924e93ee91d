// Package cli holds spinwalk's commands and flags, and no science.
//
// Standard output carries results alone. The choice of backend, progress, throughput and errors go
// to standard error.
package cli
