package rds

import (
	"math"
	"testing"
)

func TestOnlyIOPSBeyondWhatIsIncludedAreBilled(t *testing.T) {
	for _, c := range []struct {
		storage, engine string
		gib, iops       int32
		want            float64
	}{
		{"gp2", "postgres", 100, 0, 11.5},
		{"io1", "postgres", 100, 5000, 512.5},
		{"gp3", "postgres", 400, 12000, 46},
		{"gp3", "sqlserver-se", 400, 12000, 226},
	} {
		got := singleZone.disks(c.storage, c.engine, c.gib, c.iops).USD
		if math.Abs(got-c.want) > 0.01 {
			t.Errorf("%+v costs %.2f", c, got)
		}
	}
}
