package contract

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var schemaFolder = flag.String("schemas", "", "rewrite testdata/properties.txt from the CloudFormation schemas in this folder")

const propertiesFile = "testdata/properties.txt"

// schemaProperties returns, by CloudFormation type, the properties that can be set.
func schemaProperties(t *testing.T) map[string][]string {
	if *schemaFolder != "" {
		writeProperties(t)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(Must(os.ReadFile(propertiesFile))(t))) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			all[words[0]] = words[1:]
		}
	}
	return all
}

func writeProperties(t *testing.T) {
	known := val.Flat(kind.Names(), func(name string) []string { return strings.Fields(kind.Named(name).Declared().Known.Stack) })
	var lines []string
	for _, file := range Must(filepath.Glob(filepath.Join(*schemaFolder, "*.json")))(t) {
		var schema struct {
			TypeName           string
			Properties         map[string]json.RawMessage
			ReadOnlyProperties []string
		}
		if err := json.Unmarshal(Must(os.ReadFile(file))(t), &schema); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		settable := val.Where(slices.Sorted(maps.Keys(schema.Properties)), func(name string) bool {
			return !slices.Contains(schema.ReadOnlyProperties, "/properties/"+name)
		})
		if slices.Contains(known, schema.TypeName) {
			lines = append(lines, fmt.Sprintln(schema.TypeName, strings.Join(settable, " ")))
		}
	}
	const head = "# The properties that can be set, by the names in AWS's CloudFormation schemas. make schemas writes this.\n"
	if err := os.WriteFile(propertiesFile, []byte(head+strings.Join(val.Union(lines), "")), 0o644); err != nil {
		t.Fatal(err)
	}
}

var (
	firstWord      = regexp.MustCompile(`^[A-Z][a-z]+`)
	anyonesID      = regexp.MustCompile(`^(Id|Name|Arn|ARN|Scope|LockToken)$`)
	resourcePolicy = regexp.MustCompile(`^(Get|Describe)ResourcePolic`)
)

// readsAbout returns the reads of a service that ask about one resource of the sort that a call deletes. They take its id,
// and at most one thing more.
func readsAbout(t *testing.T, remove api.Operation) []string {
	operations := requiredInputs(t, remove.ImportPath())
	id, noun := operations[remove.Name], firstWord.ReplaceAllString(remove.Name, "")
	vague := !slices.ContainsFunc(id, func(member string) bool { return !anyonesID.MatchString(member) })
	var found []string
	for name, required := range operations {
		takesID := len(id) > 0 && len(val.Union(required, id)) == len(required) && len(required) <= len(id)+1
		if (api.Operation{Name: name}).Reads() && (takesID && (!vague || strings.Contains(name, noun)) || resourcePolicy.MatchString(name)) {
			found = append(found, name)
		}
	}
	return val.Union(found)
}

var inputsByPackage = map[string]map[string][]string{}

// requiredInputs reads the SDK's source for the members that each operation of a package requires.
func requiredInputs(t *testing.T, importPath string) map[string][]string {
	if inputsByPackage[importPath] != nil {
		return inputsByPackage[importPath]
	}
	folder := strings.TrimSpace(string(Must(exec.Command("go", "list", "-find", "-f", "{{.Dir}}", importPath).Output())(t)))
	all := map[string][]string{}
	for _, file := range Must(filepath.Glob(filepath.Join(folder, "api_op_*.go")))(t) {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(file), "api_op_"), ".go")
		ast.Inspect(Must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments|parser.SkipObjectResolution))(t),
			func(node ast.Node) bool {
				if input, is := node.(*ast.TypeSpec); is && input.Name.Name == name+"Input" {
					all[name] = requiredMembers(input.Type.(*ast.StructType))
				}
				return true
			})
	}
	inputsByPackage[importPath] = all
	return all
}

func requiredMembers(input *ast.StructType) []string {
	var required []string
	for _, field := range input.Fields.List {
		if strings.Contains(field.Doc.Text(), "This member is required.") {
			required = append(required, field.Names[0].Name)
		}
	}
	return required
}
