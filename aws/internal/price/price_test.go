package price

import (
	"math"
	"strings"
	"testing"
)

func TestEveryRowIsRead(t *testing.T) {
	if rows := strings.Count(machines, "\n") - 1; len(hourly()) != rows {
		t.Errorf("%d prices from %d rows", len(hourly()), rows)
	}
}

func TestATypeHasItsOwnPriceOrNone(t *testing.T) {
	known := func(usd float64, ok bool) float64 {
		if !ok {
			return -1
		}
		return math.Round(usd)
	}
	for name, c := range map[string]struct{ got, want float64 }{
		"a GPU instance":          {known(Instance("p3.2xlarge")), 2234},
		"trn is not priced as t":  {known(Instance("trn1.2xlarge")), 981},
		"metal":                   {known(Instance("m5.metal")), 3364},
		"a type of the future":    {known(Instance("q9.4xlarge")), -1},
		"PostgreSQL":              {known(Database("db.r5.2xlarge", "postgres")), 730},
		"either sort of Aurora":   {known(Database("db.r6g.large", "aurora-mysql")), 190},
		"an engine with licences": {known(Database("db.r5.2xlarge", "sqlserver-ee")), -1},
		"a cache":                 {known(Node("elasticache", "cache.r6g.large")), 150},
	} {
		if c.got != c.want {
			t.Errorf("%s costs %v, want %v", name, c.got, c.want)
		}
	}
}
