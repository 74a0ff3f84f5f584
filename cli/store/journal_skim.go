package store

import (
	"bytes"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"unsnarl/graph/report"
)

// This file makes an outline from a journal's first and last lines. Even those list every resource of the run, and decoding a year
// of them takes a second. So it cuts the long lists out, and decodes what is left. It finds them by their keys, which cannot be
// mistaken for text, since JSON escapes each quote inside a string. A journal that is laid out in any other way is read whole.

// skim returns a journal's outline, or false if the journal must be read whole for that.
func skim(name string) (*Outline, bool) {
	file, size, err := openSized(journalPath(name))
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // nothing was written
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	first := b.firstLine(file, size)
	last := b.lastLine(file, size, len(first)) // a receipt lists what the plan did, in fewer words
	r := PastRun{Name: name, Path: journalPath(name), size: size}
	if !bytes.HasPrefix(last, []byte(`{"receipt"`)) {
		return r.skimKilled(first, last)
	}
	start, startOK := skimStart(first)
	end, deleted, endOK := skimEnd(last)
	if !startOK || !endOK {
		return nil, false
	}
	p, receipt := start.Plan, end.Receipt
	// The receipt repeats these. If it differs, they were among what was cut out.
	if p.Undoes != receipt.Undoes || p.Until != receipt.Until || (p.Tagging == nil) != (receipt.Tagging == nil) {
		return nil, false
	}
	r.Time, r.Account, r.Undoes, r.Receipt, r.plan = start.Time, start.Account, p.Undoes, receipt, p
	if p.Chosen != "" || p.Undoes != "" {
		r.Title = report.TitleOf(p)
	}
	o := r.Outline()
	o.Tally = report.TallyOf(*receipt, deleted)
	hasEntries := size > int64(len(first)+len(last)+len("\r\n\r\n"))
	o.wrote = hasEntries && deleted+len(receipt.Parked)+len(receipt.Tagged) > 0
	return o, true
}

// skimKilled decodes both lines whole, since there is no receipt to check a cut plan against.
func (r PastRun) skimKilled(first, last []byte) (*Outline, bool) {
	if r.parse(slices.Concat(first, []byte("\n"), last)) != nil || len(r.Entries) != 1 {
		return nil, false
	}
	o := r.Outline()
	o.wrote = !r.Entries[0].Refused && r.Undoes == ""
	return o, true
}

// skimStart decodes a first line, without the lists that the plan starts with.
func skimStart(line []byte) (start journalStart, ok bool) {
	short, _ := cutOut(line, `"steps":`, `"accepted":`)
	ok = json.Unmarshal(short, &start) == nil && start.Plan != nil && check(short, journalFormat) == nil
	return start, ok
}

// skimEnd decodes a receipt's line. It counts the deleted resources, and leaves them out.
func skimEnd(line []byte) (end journalEnd, deleted int, ok bool) {
	short, list := cutOut(line, `"deleted":`, `"already_gone":`)
	if json.Unmarshal(short, &end) != nil || end.Receipt == nil {
		return end, 0, false
	}
	deleted = bytes.Count(list, []byte(`{"account":`))
	counted := deleted > 0 || !bytes.Contains(list, []byte("{"))
	// These lists are always written, so one that is missing was cut out too.
	r := end.Receipt
	return end, deleted, counted && r.Failed != nil && r.Skipped != nil && r.InFlight != nil
}

// cutOut removes the fields from one key up to, but not including, another. It returns nil if the line does not have them in order.
func cutOut(line []byte, from, to string) (short, cut []byte) {
	i, j := bytes.Index(line, []byte(from)), bytes.LastIndex(line, []byte(to))
	if i < 0 || j < i {
		return nil, nil
	}
	return slices.Concat(line[:i], line[j:]), line[i:j]
}

// titleFromSteps returns the title of an earlier release's run, whose plan does not say what was chosen.
func titleFromSteps(name string) string {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	var start journalStart
	if json.Unmarshal(b.firstLineOf(name), &start) != nil || start.Plan == nil {
		return ""
	}
	return report.TitleOf(start.Plan)
}

// plannedIDs returns the ids in a journal's first line, sorted, or nil if it cannot tell them all.
func plannedIDs(name string) []string {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	_, values, _ := bytes.Cut(b.firstLineOf(name), []byte(`"id":`))
	var ids []string
	for value := range bytes.SplitSeq(values, []byte(`"id":`)) {
		value, quoted := bytes.CutPrefix(bytes.TrimLeft(value, " "), []byte(`"`))
		id, _, closed := bytes.Cut(value, []byte(`"`))
		if !quoted || !closed || bytes.Contains(id, []byte(`\`)) || !utf8.Valid(id) {
			return nil
		}
		ids = append(ids, string(id))
	}
	slices.Sort(ids)
	return slices.Clone(slices.Compact(ids))
}
