package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"unsnarl/graph/clue"
	"unsnarl/graph/plan"
)

const (
	planFormat = "unsnarl plan"
	planLimit  = 256 << 20
)

// SavedPlan is a plan with the regions that were scanned to make it.
type SavedPlan struct {
	Regions []string    `json:"regions"`
	States  *PlanStates `json:"states,omitempty"`
	*plan.Plan
}

// PlanStates says which states a plan was made with. It holds nothing that is in them.
type PlanStates struct {
	Paths  []string `json:"paths,omitempty"`  // of --states
	Chosen []string `json:"chosen,omitempty"` // a hash for each state of --tfstate
}

type planFile struct {
	header
	SavedPlan
	Checksum string `json:"checksum"`
}

// WritePlan writes a plan with a checksum, by which a later edit is noticed.
func WritePlan(w io.Writer, saved SavedPlan) error {
	file := planFile{header: header{planFormat, formatVersion}, SavedPlan: saved}
	text, err := json.Marshal(file)
	if err != nil {
		return err
	}
	if file.Checksum, err = checksum(text); err != nil {
		return err
	}
	frame := *saved.Plan
	frame.Steps, file.Plan = []plan.Step{}, &frame
	return StreamJSON(w, file, "steps", saved.Steps, func(s plan.Step) plan.Step { return s })
}

// checksum covers the document's values, including fields that this release does not know, and ignores its layout.
// It hashes the document as compact JSON with sorted keys.
func checksum(text []byte) (string, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return "", err
	}
	delete(fields, "checksum")
	hash := sha256.New()
	_, _ = io.WriteString(hash, "{") // a hash takes every write
	for i, name := range slices.Sorted(maps.Keys(fields)) {
		key, _ := json.Marshal(name) // any string can be marshalled
		_, _ = fmt.Fprintf(hash, "%s%s:", commaBefore(i), key)
		if err := hashValue(hash, fields[name]); err != nil {
			return "", err
		}
	}
	_, _ = io.WriteString(hash, "}")
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}

// hashValue takes a list one entry at a time, since JSON that is decoded without a type takes ten times its size in memory.
func hashValue(hash io.Writer, value json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(value))
	hashNext := func(before string) error {
		var untyped any
		if err := decoder.Decode(&untyped); err != nil {
			return err
		}
		canonical, err := json.Marshal(untyped)
		_, _ = fmt.Fprintf(hash, "%s%s", before, canonical)
		return err
	}
	if value[0] != '[' {
		return hashNext("")
	}
	_, err := decoder.Token()
	_, _ = io.WriteString(hash, "[")
	for i := 0; err == nil && decoder.More(); i++ {
		err = hashNext(commaBefore(i))
	}
	_, _ = io.WriteString(hash, "]")
	return err
}

// ReadPlan reads a saved plan, and refuses one that is not exactly as it was written.
func ReadPlan(r io.Reader) (SavedPlan, error) {
	text, err := clue.ReadText(r, planLimit)
	if err != nil {
		return SavedPlan{}, err
	}
	if err := check(text, planFormat); err != nil {
		return SavedPlan{}, err
	}
	var file planFile
	sum, err := checksum(text)
	if errors.Join(err, json.Unmarshal(text, &file)) != nil || sum != file.Checksum || file.Plan == nil {
		return SavedPlan{}, errors.New("the plan was edited or damaged after it was made (its checksum does not match); " +
			"make it again with unsnarl plan")
	}
	upgradePlan(file.Plan)
	return file.SavedPlan, nil
}
