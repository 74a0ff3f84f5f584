// Command generate writes the tables of package cftypes from a folder of AWS's CloudFormation schemas.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
)

const tablePath = "aws/internal/cftypes/types.tsv"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: make types SCHEMAS=FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	schemas, err := readSchemas(folder)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(tablePath, []byte(tableOf(schemas)), 0o644), os.WriteFile(deletesPath, []byte(deletesOf(schemas)), 0o644))
}

func tableOf(schemas []*schema) string {
	kinds, actions := newKinds(schemas), actionsIn(schemas)
	var all []*cftypes.Type
	for _, s := range schemas {
		t := &cftypes.Type{Name: s.TypeName, IAM: s.prefix(), Identifier: s.identifier(), Reads: s.reads(actions),
			Gets: s.has("read"), Deletes: s.has("delete"), Parent: s.parentAmong(schemas)}
		t.Lists = s.has("list") && (len(s.listNeeds()) == 0 || t.Parent.Type != "")
		references := kinds.referencesOf(s)
		t.SettingOf = kinds.settingOf(s, references)
		t.CanName, t.Hides = canName(kinds.withoutNonUses(s, t.SettingOf, references))
		all = append(all, t)
	}
	return cftypes.Format(all)
}

// readSchemas returns the schemas of AWS's own types, in the order of their names.
func readSchemas(folder string) ([]*schema, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.json"))
	if err != nil {
		return nil, err
	}
	var all []*schema
	for _, path := range paths {
		s := &schema{}
		content, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(content, s)
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		if strings.HasPrefix(s.TypeName, "AWS::") && strings.Count(s.TypeName, "::") == 2 {
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no CloudFormation schemas", folder)
	}
	slices.SortFunc(all, func(a, b *schema) int { return strings.Compare(a.TypeName, b.TypeName) })
	return all, nil
}

func sorted(all []string) []string {
	slices.Sort(all)
	return slices.Compact(all)
}
