package datafile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// anyLines returns a [bufio.ScanLines] for lines that end in LF, CRLF or CR. It looks at each byte
// once, however many reads a line takes.
func anyLines() bufio.SplitFunc {
	seen := 0
	return func(data []byte, atEnd bool) (advance int, line []byte, err error) {
		end := len(data)
		if i := bytes.IndexAny(data[seen:], "\r\n"); i >= 0 {
			end = seen + i
		}
		// A CR at the end may be half of a CRLF.
		if seen = end; len(data) == 0 || !atEnd && (end == len(data) || string(data[end:]) == "\r") {
			return 0, nil, nil
		}
		if seen = 0; bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// A spreadsheet writes #DIV/0!, #N/A or ##### in place of a value.
var spreadsheetError = regexp.MustCompile(`^(#[A-Z/0]+[!?]|#N/A|#+[,;])`)

// uncomment returns a line without its leading #, and whether it is a comment.
func uncomment(line string) (string, bool) {
	trimmed := strings.TrimLeft(line, " ")
	if !strings.HasPrefix(trimmed, "#") || spreadsheetError.MatchString(trimmed) {
		return line, false
	}
	return trimmed[1:], true
}

var decimalCommas = regexp.MustCompile(`^(\s*[-+]?\d+(,\d+([eE][-+]?\d+)?)?\s)+\s*[-+]?\d+(,\d+([eE][-+]?\d+)?)?\s*$`)

// separatorOf returns what separates the fields of a line, with ' ' for any run of white space.
func separatorOf(line string) byte {
	for _, separator := range []byte(";\t|") {
		if strings.IndexByte(strings.TrimSpace(line), separator) >= 0 && (separator != '\t' || !strings.Contains(line, ",\t")) {
			return separator
		}
	}
	if strings.Contains(line, ",") && !decimalCommas.MatchString(line) {
		return ','
	}
	return ' '
}

// split appends the fields of a line, without their quotes and padding, and without empty ones at the end.
func split(fields []string, line string, separator byte) []string {
	switch {
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(strings.Trim(line, " ")))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = rune(separator), true, separator != '\t'
		record, _ := reader.Read() // With lazy quotes, one line always parses.
		fields = append(fields, record...)
	case separator == ' ':
		fields = slices.AppendSeq(fields, strings.FieldsSeq(line))
	default:
		for start, i := 0, 0; i <= len(line); i++ {
			if i == len(line) || line[i] == separator {
				fields, start = append(fields, line[start:i]), i+1
			}
		}
	}
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// Number reads a field that is a number, with a decimal point or comma, a truth value, or a mark
// for a missing value, which gives NaN.
func Number(field string) (value float64, ok bool) {
	switch field {
	case "1", "1.0":
		return 1, true
	case "-1", "-1.0":
		return -1, true
	case "0", "0.0":
		return 0, true
	}
	switch strings.ToLower(field) {
	case "true":
		return 1, true
	case "false":
		return 0, true
	case "na", "n/a", "#n/a", "null", "none":
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(strings.Replace(strings.Replace(field, "−", "-", 1), ",", ".", 1), 64)
	return value, err == nil
}

// counts reports whether fields are the whole numbers from 0 or 1 on.
func counts(fields []string) bool {
	first, err := strconv.Atoi(fields[0])
	for k, field := range fields {
		if field != strconv.Itoa(first+k) {
			return false
		}
	}
	return err == nil && (first == 0 || first == 1)
}
