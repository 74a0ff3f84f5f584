package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// HowToAnswer is the paragraph that tells a Markdown table's reader what to do with it.
const HowToAnswer = "Write delete, park or keep in the last column, and send this back. To park is to switch off for a while."

// ToDecide reports whether a resource is waiting for a person's decision.
func ToDecide(n *graph.Node) bool {
	if n.Kept != "" {
		return n.Lapsed()
	}
	return !n.Going && (n.Due || !n.Parked() && (n.Orphan != "" || n.Suspect != ""))
}

// SortForDecision puts first what there is to decide, and then the rest. In each, the dearest comes first, and what is free last.
func SortForDecision(nodes []*graph.Node) {
	SortByPrice(nodes)
	rank := func(n *graph.Node) int {
		if ToDecide(n) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(nodes, func(a, b *graph.Node) int { return rank(a) - rank(b) })
}

// SortByPrice orders nodes by the price that their own rows show. An unknown price comes before what is free.
func SortByPrice(nodes []*graph.Node) {
	graph.Sort(nodes, graph.ByName)
	slices.SortStableFunc(nodes, func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(b.Monthly, a.Monthly), PriceOf(b).Unpriced-PriceOf(a).Unpriced)
	})
}

// Export is a table for a file: CSV, or Markdown if Path ends in .md.
type Export struct {
	Path  string
	Title string
	Nodes []*graph.Node
}

// Summary gives the table's total, and how much of it there is to decide.
func (e Export) Summary() string {
	open := slices.DeleteFunc(slices.Clone(e.Nodes), func(n *graph.Node) bool { return !ToDecide(n) })
	if len(open) == 0 {
		return Totals(e.Nodes) + "; nothing to decide"
	}
	return fmt.Sprintf("%s; %d to decide, %s", Totals(e.Nodes), len(open), PriceOfAll(open))
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN]+`)

// FileStem turns any text into a short, lower-case part of a file's name.
func FileStem(words string) string {
	const longest = 40
	letters := []rune(notInFileNames.ReplaceAllString(strings.ToLower(words), "-"))
	return strings.Trim(string(letters[:min(len(letters), longest)]), "-")
}

// ByContact divides nodes into a file for each contact, and one for those with none. It keeps their order. extension is .csv or .md.
func ByContact(folder, extension string, nodes []*graph.Node) []Export {
	shares := map[string][]*graph.Node{}
	for _, n := range nodes {
		shares[n.Contact] = append(shares[n.Contact], n)
	}
	var all []Export
	taken := map[string]bool{}
	for _, contact := range slices.Sorted(maps.Keys(shares)) {
		// The prefix keeps a contact from being taken for a device, such as Windows's NUL, or for no contact.
		stem, title := strings.TrimSuffix("contact-"+FileStem(contact), "-"), "Resources of "+contact
		if contact == "" {
			stem, title = "no-contact", "Resources with no contact"
		}
		name := stem
		for number := 2; taken[name]; number++ {
			name = fmt.Sprintf("%s-%d", stem, number)
		}
		taken[name] = true
		all = append(all, Export{filepath.Join(folder, name+extension), title + " in " + shares[contact][0].Graph.Scope(), shares[contact]})
	}
	return all
}

// SaveAll writes every file or none, and makes their folders. It never overwrites a file, which may hold a team's answers.
func SaveAll(exports ...Export) error {
	for i, e := range exports {
		if err := e.save(); err != nil {
			for _, saved := range exports[:i] {
				err = errors.Join(err, os.Remove(saved.Path))
			}
			return err
		}
	}
	return nil
}

func (e Export) save() error {
	var b bytes.Buffer
	var err error
	switch strings.ToLower(filepath.Ext(e.Path)) {
	case ".csv":
		err = WriteCSV(&b, Rows(e.Nodes))
	case ".md":
		err = WriteMarkdown(&b, Rows(e.Nodes), e.Title, e.Summary()+" (estimates)", HowToAnswer)
	default:
		err = errors.New("the name must end in .csv or .md")
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(e.Path), 0o700)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(e.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already", text.Clean(e.Path))
	} else if err != nil {
		return err
	}
	_, err = b.WriteTo(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(e.Path))
	}
	return nil
}
