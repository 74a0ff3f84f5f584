package main

import (
	"reflect"
	"strings"
	"testing"
)

const sample = `"FormatVersion","v1.0"
"Publication Date","2026-11-03T08:00:00Z"
"SKU","TermType","Unit","PricePerUnit","serviceCode","Instance Type","Database Engine","Deployment Option","usageType"
"A","OnDemand","Hrs","0.2500000000","AmazonRDS","db.r5.large","PostgreSQL","Single-AZ","InstanceUsage:db.r5.large"
"B","OnDemand","Hrs","0.5000000000","AmazonRDS","db.r5.large","PostgreSQL","Multi-AZ","Multi-AZUsage:db.r5.large"
"C","Reserved","Hrs","0.1400000000","AmazonRDS","db.r5.large","MySQL","Single-AZ","HeavyUsage:db.r5.large"
"D","OnDemand","Hrs","0.3770000000","AmazonRDS","db.r5.large","Aurora PostgreSQL","Single-AZ","InstanceUsageIOOptimized:db.r5.large"
"E","OnDemand","Hrs","0.2900000000","AmazonRDS","db.r5.large","Aurora PostgreSQL","Single-AZ","InstanceUsage:db.r5.large"
"F","OnDemand","Hrs","0.4800000000","AmazonRDS","db.r5.large","Oracle","Single-AZ","InstanceUsage:db.r5.large"
"G","OnDemand","GB-Mo","0.1150000000","AmazonRDS","","PostgreSQL","Single-AZ","RDS:GP2-Storage"
`

func TestOnlyThePlainHourlyPricesAreTaken(t *testing.T) {
	got, err := readOffer(strings.NewReader(sample))
	want := offer{"2026-11", [][]string{{"rds", "db.r5.large", "postgres", "0.25", "aws"}, {"rds", "db.r5.large", "aurora", "0.29", "aws"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := readOffer(strings.NewReader("some,other\nfile,here\n")); err == nil {
		t.Error("a file with no prices would empty the table")
	}
}

func FuzzReadOffer(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		list, err := readOffer(strings.NewReader(text))
		if err == nil && len(list.rows) == 0 {
			t.Error("no rows, and no error")
		}
	})
}
