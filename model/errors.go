package model

import "fmt"

// An InputError reports a request that is wrong in itself, as opposed to a run that failed.
type InputError struct {
	cause error
}

// Invalid returns an [InputError], formatted as by [fmt.Errorf].
func Invalid(format string, args ...any) error {
	return &InputError{fmt.Errorf(format, args...)}
}

func (e *InputError) Error() string { return e.cause.Error() }

func (e *InputError) Unwrap() error { return e.cause }
