package plan

import (
	"testing"
	"time"
)

func TestLastDay(t *testing.T) {
	now := time.Date(2026, 3, 2, 23, 0, 0, 0, time.UTC)
	for period, want := range map[string]string{
		"14d": "2026-03-16", "2W": "2026-03-16", "3 days": "2026-03-05", "2026-04-01": "2026-04-01",
		"": "", "0d": "", "-3d": "", "12h": "", "14": "", "2026-03-02": "", "01/04/2026": "", "99999999999d": "",
	} {
		until, err := LastDay(period, now)
		if (err != nil) != (want == "") || err == nil && until.Format(time.DateOnly) != want {
			t.Errorf("%q: got %v, %v; want %q", period, until, err, want)
		}
	}
}
