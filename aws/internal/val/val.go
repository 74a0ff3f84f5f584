// Package val reads the SDK's optional fields and reshapes its slices, so that a kind's declaration stays short.
package val

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Of returns *p, or the zero value if p is nil.
func Of[T any](p *T) T {
	if p == nil {
		var zero T
		return zero
	}
	return *p
}

func Str(p *string) string { return Of(p) }

func Strs(all ...*string) []string { return Map(all, Str) }

func Map[A, B any](all []A, convert func(A) B) []B {
	converted := make([]B, len(all))
	for i, a := range all {
		converted[i] = convert(a)
	}
	return converted
}

// Flat converts each item to any number of others.
func Flat[A, B any](all []A, convert func(A) []B) []B {
	var flat []B
	for _, a := range all {
		flat = append(flat, convert(a)...)
	}
	return flat
}

// One is a slice of what p points at, if anything.
func One[T any](p *T) []T {
	if p == nil {
		return nil
	}
	return []T{*p}
}

// When returns a pointer to value if applies is true, and otherwise nil.
func When[T any](applies bool, value T) *T {
	if !applies {
		return nil
	}
	return &value
}

// Where keeps the items that pass, in a new slice.
func Where[T any](all []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Index makes a lookup table of a listing.
func Index[T any](all []T, key func(T) *string) map[string]T {
	index := make(map[string]T, len(all))
	for _, item := range all {
		index[Str(key(item))] = item
	}
	return index
}

// Union returns the distinct strings of all the lists, sorted.
func Union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Tail returns what follows the last separator, or all of the text.
func Tail(text, separator string) string {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text
	}
	return text[i+len(separator):]
}

// Time parses a time that AWS gives as text. It returns the zero time on an error.
func Time(text *string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, Str(text))
	return parsed
}

// Size formats a number of bytes, such as "12 GiB".
func Size(bytes int64) string {
	if bytes == 1 {
		return "1 byte"
	}
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	amount := float64(bytes)
	for amount >= 1024 && len(units) > 1 {
		amount /= 1024
		units = units[1:]
	}
	return fmt.Sprintf("%.0f %s", amount, units[0])
}

func GiB(bytes int64) float64 { return float64(bytes) / (1 << 30) }
