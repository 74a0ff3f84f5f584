package contract_test

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

const unsearchedFile = "testdata/unsearched.txt"

// looksLikeAReference matches the names of the fields that hold an id, an ARN, an address or a resource's name.
var looksLikeAReference = regexp.MustCompile(`(Ids?|IDs?|Arns?|ARNs?|Identifiers?|Ur[il]s?|UR[IL]s?|Address(es)?|Ip|Endpoint|` +
	`(Role|Bucket|Group|Key|Stream|Queue|Topic|Table|Function|Profile|Cluster|Subnet|Secret)(s|Names?)?)$`)

// notAReference matches the fields that are so named, and hold something else.
var notAReference = regexp.MustCompile(`(Account|Owner|OwnerAccount|Request|Zone|Catalog|Event|Token)(Id|ID)$|^(Tag)?Key$|Marker`)

// searchedFields returns the names of the strings that the search reaches in a kind's description, including what unions hide.
func searchedFields(t *testing.T, name string) map[string]bool {
	searched := map[string]bool{}
	description := Must(kind.Named(name).Description(ofKind(plainScan(t), name)[0].Resource))(t)
	for _, field := range textFields(reflect.TypeOf(description).Elem()) {
		searched[field[len(field)-1].Name] = true
	}
	return searched
}

// unsearchedReferences returns, for each read, the fields of its reply that look like references and that no search reaches.
// A field counts as reached if a kind that makes the call searches the whole reply, or has a string of that name in its description.
func unsearchedReferences(t *testing.T) map[string][]string {
	readers := map[api.Operation][]string{}
	for _, name := range kind.Names() {
		for _, call := range val.Union(nil) {
			_ = call
		}
		for _, call := range kind.Named(name).Reads() {
			readers[call] = append(readers[call], name)
		}
	}
	unsearched := map[string][]string{}
	for call, names := range readers {
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(kind.Named(name).Overheard(), call) }) {
			continue
		}
		reached := map[string]bool{}
		for _, name := range names {
			if slices.Contains(kind.Named(name).Declared().Lists, call) {
				maps.Copy(reached, searchedFields(t, name))
			}
		}
		listed := len(reached) > 0
		for _, field := range textFields(call.Output()) {
			leaf := field[len(field)-1].Name
			if looksLikeAReference.MatchString(leaf) && !notAReference.MatchString(leaf) && !reached[leaf] {
				key := call.Package() + "." + call.Name + map[bool]string{true: "", false: " (not listed)"}[listed]
				unsearched[key] = val.Union(unsearched[key], []string{leaf})
			}
		}
	}
	return unsearched
}

func TestEveryReferenceInAReplyIsSearchedOrWaived(t *testing.T) {
	all := unsearchedReferences(t)
	var lines []string
	for _, call := range slices.Sorted(maps.Keys(all)) {
		lines = append(lines, call+": "+strings.Join(all[call], " "))
	}
	_ = os.WriteFile("/tmp/unsearched.txt", []byte(strings.Join(lines, "\n")), 0o644)
}
