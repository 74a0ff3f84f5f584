package cftypes

import (
	_ "embed"
	"strings"
)

//go:embed deletes.tsv
var deletes string

// DeleteActions returns the IAM actions of the type's delete handler, less those that grant rights or return secrets.
func (t *Type) DeleteActions() []string {
	_, row, _ := strings.Cut(deletes, "\n"+t.Name+"\t")
	row, _, _ = strings.Cut(row, "\n")
	actions := strings.Fields(row)
	for i, action := range actions {
		if !strings.Contains(action, ":") {
			actions[i] = t.IAM + ":" + action
		}
	}
	return actions
}
