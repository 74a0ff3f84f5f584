package aws

import (
	"fmt"
	"slices"
	"strings"
)

// val reads an optional field.
func val[T any](p *T) T {
	if p == nil {
		var zero T
		return zero
	}
	return *p
}

func str(p *string) string { return val(p) }

// mapped converts a slice.
func mapped[A, B any](all []A, convert func(A) B) []B {
	converted := make([]B, len(all))
	for i, a := range all {
		converted[i] = convert(a)
	}
	return converted
}

// single is a slice of what p points at, if anything.
func single[T any](p *T) []T {
	if p == nil {
		return nil
	}
	return []T{*p}
}

// when is an input that applies only on a condition.
func when[I any](applies bool, input I) *I {
	if !applies {
		return nil
	}
	return &input
}

// where keeps the items that pass, in a new slice.
func where[T any](all []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !passes(item) })
}

// indexBy makes a lookup table of a listing.
func indexBy[T any](all []T, key func(T) *string) map[string]T {
	index := make(map[string]T, len(all))
	for _, item := range all {
		index[str(key(item))] = item
	}
	return index
}

// union returns the distinct strings of both, sorted.
func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func firstOf(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// tail returns what follows the last separator, or all of the text.
func tail(text, separator string) string {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[i+len(separator):]
	}
	return text
}

// size writes an amount of data.
func size(bytes int64) string {
	amount, unit := float64(bytes), 0
	for ; amount >= 1024 && unit < 4; unit++ {
		amount /= 1024
	}
	return fmt.Sprintf("%.0f %s", amount, words("bytes KiB MiB GiB TiB")[unit])
}
