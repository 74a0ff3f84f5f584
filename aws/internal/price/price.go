// Package price holds what machines cost: on demand, in us-east-1, in US dollars a month. Each service's package holds its other prices.
package price

import (
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"
	"sync"
	"time"

	"unsnarl/graph"
)

const HoursAMonth = graph.HoursAMonth

// machines has a row for each type. Its last column says where the figure is from: "aws" is AWS's price list, "karpenter" the copy
// of that list in github.com/aws/karpenter-provider-aws (Apache-2.0), and "memory" a figure that was recalled and not checked.
//
//go:embed machines.csv
var machines string

type machine struct{ service, size, engine string }

var hourly = sync.OnceValue(func() map[machine]float64 {
	rows, _ := csv.NewReader(strings.NewReader(machines)).ReadAll() // a test reads every row
	prices := make(map[machine]float64, len(rows))
	for _, row := range rows {
		usd, err := strconv.ParseFloat(row[3], 64)
		if err == nil {
			prices[machine{row[0], row[1], row[2]}] = usd
		}
	}
	return prices
})

func monthly(m machine) (float64, bool) {
	usd, known := hourly()[m]
	return usd * HoursAMonth, known
}

// Each function below takes a type as its service spells it, such as db.m5.large or m5.large.search, and reports false if it has no price.

// Instance is for Linux.
func Instance(instanceType string) (float64, bool) { return Node("ec2", instanceType) }

// Database is for one RDS instance in one zone. An engine whose price includes a licence is unknown.
func Database(class, engine string) (float64, bool) {
	switch {
	case strings.HasPrefix(engine, "aurora"):
		engine = "aurora"
	case engine == "mariadb":
		engine = "mysql"
	}
	return monthly(machine{"rds", class, engine})
}

// Host is for a dedicated host of an instance family, such as m5.
func Host(family string) (float64, bool) { return Node("host", family) }

// Node is for one machine of a service, named as in an IAM action: elasticache, es, kafka, redshift, sagemaker, mq, dms, dax or memorydb.
func Node(service, nodeType string) (float64, bool) { return monthly(machine{service, nodeType, ""}) }

// ExtendedSupport returns how many times its first rate an old engine's surcharge is now, given the month in which that began ("2024-03").
// It is 0 before then or with no month, and doubles in the third year.
func ExtendedSupport(since string) float64 {
	start, err := time.Parse("2006-01", since)
	switch now := time.Now(); {
	case err != nil || now.Before(start):
		return 0
	case now.Before(start.AddDate(2, 0, 0)):
		return 1
	}
	return 2
}
