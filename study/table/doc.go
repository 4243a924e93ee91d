// Package table writes records as an aligned table for people, or as CSV or JSON for programs.
//
// CSV and JSON hold every field, with numbers that read back exactly. A nil, NaN or infinite value
// is "-" in a table, empty in CSV and null in JSON.
package table
