// Package datafile reads users' patterns, labels, matrices and pictures, and writes NumPy files.
//
// A file is either read exactly or refused with a [model.InputError] that names the place. Nothing
// is rounded, dropped or guessed. docs/files.md describes the formats.
package datafile
