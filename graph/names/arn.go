package names

import (
	"strings"
	"unicode"

	"unsnarl/graph/text"
)

// ARN is an Amazon Resource Name, taken apart. Account is empty for what AWS itself owns, such as its managed policies.
type ARN struct{ Partition, Service, Region, Account, Resource string }

func ParseARN(s string) (ARN, bool) {
	if !strings.HasPrefix(s, "arn:aws") {
		return ARN{}, false
	}
	var f [6]string // strings.SplitN would allocate
	f[5] = s
	for i := range 5 {
		f[i], f[5], _ = strings.Cut(f[5], ":")
	}
	if f[2] == "" || f[5] == "" {
		return ARN{}, false
	}
	a := ARN{Partition: f[1], Service: f[2], Region: f[3], Resource: f[5]}
	if len(f[4]) == 12 {
		a.Account = f[4]
	}
	return a, true
}

// Class splits the resource part into its type and the rest: "role/path/r" into "role" and "path/r".
func (a ARN) Class() (class, rest string) {
	resource := strings.TrimPrefix(a.Resource, "/")
	i := strings.IndexAny(resource, "/:")
	if i < 0 {
		return resource, ""
	}
	return resource[:i], resource[i+1:]
}

// IsRegion recognises a region of any partition by its shape, such as us-gov-west-1.
func IsRegion(s string) bool {
	if len(s) < 9 || !unicode.IsLower(rune(s[0])) || !unicode.IsDigit(rune(s[len(s)-1])) || s[len(s)-2] != '-' {
		return false
	}
	f := strings.Split(s, "-")
	return len(f) >= 3 && len(f) <= 4 && (len(f[0]) == 2 || f[0] == "eusc") &&
		text.ContainsAny(f[len(f)-2], "north", "south", "east", "west", "central")
}

// IsAccount reports whether s is twelve digits.
func IsAccount(s string) bool { return len(s) == 12 && strings.Trim(s, "0123456789") == "" }

// WholeARN drops the end of an ARN that names a version, alias, stream, object key or secret's field. It leaves other text unchanged.
func WholeARN(arn string) string {
	a, _ := ParseARN(arn)
	keep := func(separator string, fields int) string {
		all := strings.Split(a.Resource, separator)
		return strings.TrimSuffix(arn, a.Resource) + strings.Join(all[:min(len(all), fields)], separator)
	}
	class, _ := a.Class()
	switch a.Service + ":" + class {
	case "lambda:function", "secretsmanager:secret", "logs:log-group", "states:stateMachine":
		return keep(":", 2)
	case "dynamodb:table", "kinesis:stream":
		return keep("/", 2)
	}
	if a.Service == "s3" && a.Region == "" {
		return keep("/", 1)
	}
	return arn
}
