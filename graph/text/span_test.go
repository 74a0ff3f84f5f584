package text

import (
	"testing"
	"time"
)

func TestParseSpan(t *testing.T) {
	for typed, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "1h30m": 90 * time.Minute, "30s": 30 * time.Second, "1.5d": 36 * time.Hour, "2weeks": 14 * Day, "1y": 365 * Day,
	} {
		if got, ok := ParseSpan(typed); !ok || got != want {
			t.Errorf("ParseSpan(%q) = %v, %t; want %v", typed, got, ok, want)
		}
	}
	for _, typed := range []string{"", "7", "d", "-1d", "-1h", "NaNd", "Infd", "1e9y", "3 fortnights", "2dw"} {
		if got, ok := ParseSpan(typed); ok {
			t.Errorf("ParseSpan(%q) = %v, want a refusal", typed, got)
		}
	}
}

func FuzzParseSpan(f *testing.F) {
	f.Add("14d")
	f.Add("1e300w")
	f.Fuzz(func(t *testing.T, typed string) {
		if span, ok := ParseSpan(typed); ok && span < 0 {
			t.Errorf("ParseSpan(%q) = %v", typed, span)
		}
	})
}
