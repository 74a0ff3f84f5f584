package report

import (
	"regexp"
	"strconv"
	"strings"

	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// ImportsHeading says what to do with a receipt's Imports. Terraform ignores an import block for an address that is still in its state.
const ImportsHeading = "For Terraform: run terraform apply -refresh-only to drop the old ids, then add these and apply"

// address matches a Terraform address. A state file is untrusted, so any other text could inject code into an import block.
var address = regexp.MustCompile(`^[\w-]+(\.[\w-]+|\[\d+\]|\["[^"\\$%]*"\])+$`)

// imports writes a block for each resource of a state that has a new id.
func imports(restored []run.Changed) []string {
	literal := strings.NewReplacer("${", "$${", "%{", "%%{")
	var lines []string
	for _, c := range restored {
		id := literal.Replace(strconv.Quote(text.Clean(c.Import)))
		switch to := text.Clean(c.Address); {
		case c.Import == "":
		case address.MatchString(to):
			lines = append(lines, "import {", "  to = "+to, "  id = "+id, "}")
		default:
			lines = append(lines, "# import "+id+" by hand, as "+to)
		}
	}
	return lines
}
