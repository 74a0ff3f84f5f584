package api

import (
	_ "embed"
	"errors"
	"slices"
	"strings"

	"unsnarl/graph"
)

// firstPolicy is what `unsnarl policy` allowed in the first release. Roles made from it must keep working, so it never changes.
//
//go:embed first_policy.txt
var firstPolicy string

var firstReads = strings.Fields(firstPolicy)

// InFirstPolicy reports whether the first release made a read.
func (o Operation) InFirstPolicy() bool { return slices.Contains(firstReads, o.Action()) }

// Blind reports whether an error is a blind spot: the denial of a read that the first release did not make.
func Blind(err error) bool {
	var failure *Error
	return errors.Is(err, graph.ErrDenied) && errors.As(err, &failure) && !slices.Contains(firstReads, failure.Action)
}
