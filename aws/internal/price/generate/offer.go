package main

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

// offer is one service's file of the price list.
type offer struct {
	month string
	rows  [][]string // in the table's form
}

// replaces reports whether the offer has prices for the same service and engine as a row of the table.
func (o offer) replaces(row []string) bool {
	return slices.ContainsFunc(o.rows, func(own []string) bool { return own[0] == row[0] && own[2] == row[2] })
}

var services = map[string]string{
	"AmazonEC2": "ec2", "AmazonRDS": "rds", "AmazonDocDB": "rds", "AmazonNeptune": "rds", "AmazonElastiCache": "elasticache",
	"AmazonES": "es", "AmazonRedshift": "redshift", "AmazonMemoryDB": "memorydb",
}

var engines = map[string]string{
	"MySQL": "mysql", "PostgreSQL": "postgres", "Aurora PostgreSQL": "aurora", "Amazon DocumentDB": "docdb", "Amazon Neptune": "neptune",
}

// plain gives, by column, the value that selects a machine's basic on-demand price. A file may lack some of the columns.
var plain = map[string]string{
	"termtype": "OnDemand", "unit": "Hrs", "locationtype": "AWS Region", "operatingsystem": "Linux", "tenancy": "Shared",
	"preinstalleds/w": "NA", "capacitystatus": "Used", "marketoption": "OnDemand", "deploymentoption": "Single-AZ", "cacheengine": "Redis",
}

// extras marks, in a usage type, a charge that comes on top of a machine's own or is for a dearer mode.
var extras = []string{"IOOptimized", "ExtendedSupport", "Outpost"}

// readOffer reads a file whose first lines are pairs such as its date, and whose table starts with the column SKU.
func readOffer(r io.Reader) (offer, error) {
	reader := csv.NewReader(r)
	reader.FieldsPerRecord = -1
	var list offer
	var header []string
	seen := map[[3]string]bool{}
	for {
		record, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF) && len(list.rows) == 0:
			return list, errors.New("it holds no machine prices; is it a CSV file of AWS's price list?")
		case errors.Is(err, io.EOF):
			return list, nil
		case err != nil:
			return list, err
		case record[0] == "Publication Date" && len(record) > 1:
			list.month = record[1][:min(len(record[1]), len("2006-01"))]
		case record[0] == "SKU":
			header = record
		case len(record) == len(header):
			row := machineRow(header, record)
			if row != nil && !seen[[3]string(row)] {
				seen[[3]string(row)] = true
				list.rows = append(list.rows, row)
			}
		}
	}
}

// machineRow returns nil for a price that is not the plain hourly one of a machine.
func machineRow(header, record []string) []string {
	field := make(map[string]string, len(header))
	for i, name := range header {
		field[strings.ToLower(strings.ReplaceAll(name, " ", ""))] = record[i]
	}
	for column, want := range plain {
		if field[column] != "" && field[column] != want {
			return nil
		}
	}
	service, engine := services[field["servicecode"]], engines[field["databaseengine"]]
	usd, _ := strconv.ParseFloat(field["priceperunit"], 64) // one that is no number is left out, as 0 is
	extra := slices.ContainsFunc(extras, func(word string) bool { return strings.Contains(field["usagetype"], word) })
	if service == "" || field["instancetype"] == "" || usd <= 0 || extra || service == "rds" && engine == "" {
		return nil
	}
	return []string{service, field["instancetype"], engine, strconv.FormatFloat(usd, 'f', -1, 64), "aws"}
}
