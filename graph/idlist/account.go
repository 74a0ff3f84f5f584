package idlist

import (
	"regexp"
	"strconv"
	"strings"

	"unsnarl/graph"
)

var (
	rounded     = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+?(\d+)$`)
	zeroDecimal = regexp.MustCompile(`[.,]0{1,2}$`)
	digitGroups = strings.NewReplacer(",", "", ".", "", " ", "", "\u00a0", "", "\u202f", "", "-", "", "'", "", "’", "", `"`, "", "=", "")
)

// enoughDigits is how many digits a rounded account id must have left to tell accounts apart. Excel leaves six.
const enoughDigits = 5

// fits reports whether a cell could be an account. A spreadsheet takes an id for a number: it drops leading zeros, groups the digits,
// or rounds it to 1.23457E+11. sure is false if too few digits are left.
func fits(cell string, a graph.Account) (could, sure bool) {
	if m := rounded.FindStringSubmatch(cell); m != nil {
		id, err := strconv.ParseFloat(a.ID, 64)
		want, _ := strconv.ParseFloat(m[1]+"."+m[2]+"0e"+m[3], 64) // one that is out of range fits no account
		same := strconv.FormatFloat(id, 'e', len(m[2]), 64) == strconv.FormatFloat(want, 'e', len(m[2]), 64)
		return err == nil && same, 1+len(m[2]) >= enoughDigits || id == want
	}
	digits := digitGroups.Replace(zeroDecimal.ReplaceAllString(cell, ""))
	return strings.TrimLeft(digits, "0") == strings.TrimLeft(a.ID, "0") || strings.EqualFold(cell, a.Alias), true
}
