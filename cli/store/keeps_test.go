package store

import "testing"

func FuzzKeeps(f *testing.F) {
	f.Add(`{"format": "unsnarl keeps", "version": 1, "keeps": [{"id": " vol-1 ", "region": "US-EAST-1", "reason": "x"}]}`)
	f.Add(`{"format": "unsnarl keeps", "version": 1, "keeps": [null]}`)
	f.Fuzz(func(t *testing.T, saved string) {
		keeps, err := parseKeeps([]byte(saved))
		if err == nil && keeps == nil {
			t.Error("a file with no list of keeps was read as keeping nothing")
		}
		for _, k := range keeps {
			if k.ID == "" || k.Region != tidy(k.Region) {
				t.Errorf("%+v could match nothing", k)
			}
		}
	})
}
