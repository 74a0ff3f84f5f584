package graph

import (
	"errors"
	"fmt"
)

// InputError is a mistake in the operator's input, such as an unknown word after --allow.
type InputError struct{ error }

func InputErrorf(format string, args ...any) error {
	return InputError{fmt.Errorf(format, args...)}
}

// ErrNotFound is wrapped by the error for a ref that names nothing.
var ErrNotFound = errors.New("was not found")

func (e InputError) Unwrap() error { return e.error }
