package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/bill"
	"unsnarl/graph/text"
)

// Dollars writes an amount that was billed: "$891.20".
func Dollars(usd float64) string { return "$" + decimal(usd) }

func decimal(usd float64) string { return strconv.FormatFloat(usd, 'f', 2, 64) }

// BillSplit says how a sum divides among the states: "$66.00 unexplained, $825.00 explained".
func BillSplit(s bill.Sums) string {
	var parts []string
	for _, state := range bill.States {
		if usd := s.ByState[state]; usd != 0 {
			parts = append(parts, Dollars(usd)+" "+string(state))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "Nothing was charged")
}

// BillPeriod says what a statement covers.
func BillPeriod(s *bill.Statement) string {
	return "Usage in the 30 days from " + s.From + ", without tax, credits or support"
}

// LeftOut says what the prices of a whole scan do not cover.
func LeftOut(g *graph.Graph, statements []*bill.Statement) string {
	read := slices.DeleteFunc(slices.Clone(statements), func(s *bill.Statement) bool { return s.Error != "" })
	if len(read) == 0 {
		return "That covers only what was scanned, when idle. unsnarl bill shows the rest."
	}
	total, whose := bill.Total(read), "The bill"
	if len(read) < len(g.Inventory.Accounts) {
		whose += " of " + text.Count(len(read), "account")
	}
	return fmt.Sprintf("%s for the last 30 days is %s, and the scan's prices leave out %s of it.", whose, Dollars(total.USD),
		Dollars(total.LeftOut))
}

// BillResources returns the ids of a line's resources.
func BillResources(l *bill.Line) []string {
	ids := make([]string, len(l.Nodes))
	for i, n := range l.Nodes {
		ids[i] = n.ID
	}
	return ids
}

// cellIDs is the most ids in a cell, since a spreadsheet's cell holds only 32,767 characters. JSON has them all.
const cellIDs = 50

func billCells(statements []*bill.Statement) [][]string {
	table := [][]string{{"account", "service", "usage_type", "region", "monthly_usd", "unexplained_usd", "state", "reason", "resources"}}
	for _, s := range statements {
		for _, l := range s.AllLines() {
			ids := BillResources(l)
			if len(ids) > cellIDs {
				ids = append(ids[:cellIDs], fmt.Sprintf("(and %d more)", len(ids)-cellIDs))
			}
			table = append(table, []string{s.Account, l.Service, l.UsageType, l.Region, decimal(l.USD), decimal(l.Unexplained), string(l.State),
				l.Reason, strings.Join(ids, " ")})
		}
	}
	return table
}

// WriteBillCSV writes a row for each line of the bills.
func WriteBillCSV(w io.Writer, statements []*bill.Statement) error {
	return writeCSV(w, billCells(statements))
}

// WriteBillMarkdown writes the same as a table, under some paragraphs.
func WriteBillMarkdown(w io.Writer, statements []*bill.Statement, paragraphs ...string) error {
	var b strings.Builder
	markdownParagraphs(&b, paragraphs)
	table := billCells(statements)
	for _, row := range table[1:] {
		for i, cell := range row {
			row[i] = PlainMarkdown(cell)
		}
	}
	markdownRows(&b, table)
	_, err := io.WriteString(w, b.String())
	return err
}
