package contract_test

import (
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

// searchedFields returns the names of the strings in a kind's description.
func searchedFields(t *testing.T, name string) []string {
	description := Must(kind.Named(name).Description(ofKind(plainScan(t), name)[0].Resource))(t)
	return val.Map(textFields(reflect.TypeOf(description).Elem()), textField.name)
}

// unsearchedReferences returns the fields of replies that look like references and that no search reaches, as "ec2.DescribeVpcs: OwnerId".
// A field is reached if a kind searches the call's whole reply, or lists with the call and has a string of that name in its description.
// A declared link reads the description, so its field is reached too. Tags are searched as tags.
func unsearchedReferences(t *testing.T) []string {
	overheard, reached := map[api.Operation]bool{}, map[api.Operation][]string{}
	var reads []api.Operation
	for _, name := range kind.Names() {
		k := kind.Named(name)
		reads = append(reads, k.Reads()...)
		for _, call := range k.Overheard() {
			overheard[call] = true
		}
		for _, call := range k.Declared().Lists {
			reached[call] = append(reached[call], searchedFields(t, name)...)
		}
	}
	var unsearched []string
	for _, call := range val.Where(reads, func(call api.Operation) bool { return !overheard[call] && !strings.Contains(call.Name, "Tag") }) {
		for _, name := range val.Map(textFields(call.Output()), textField.name) {
			if looksLikeAReference.MatchString(name) && !notAReference.MatchString(name) && !slices.Contains(reached[call], name) {
				unsearched = append(unsearched, call.Package()+"."+call.Name+": "+name)
			}
		}
	}
	return val.Union(unsearched)
}

// A field that the SDK gains, or that a kind drops from its description, fails this test until it is searched or waived.
func TestEveryReferenceInAReplyIsSearchedOrWaived(t *testing.T) {
	t.Parallel()
	var waived []string
	for line := range strings.Lines(string(Must(os.ReadFile(unsearchedFile))(t))) {
		if call, fields, found := strings.Cut(line, ":"); found && !strings.HasPrefix(line, "#") {
			waived = append(waived, val.Map(strings.Fields(fields), func(name string) string { return call + ": " + name })...)
		}
	}
	unsearched := unsearchedReferences(t)
	for _, field := range unsearched {
		if !slices.Contains(waived, field) {
			t.Errorf("%s looks like a reference; keep it in the kind's description, or give the reason in %s", field, unsearchedFile)
		}
	}
	for _, field := range waived {
		if !slices.Contains(unsearched, field) {
			t.Errorf("%s needs no line in %s", field, unsearchedFile)
		}
	}
}
