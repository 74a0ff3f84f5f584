package clue

import "strings"

// ARN is an Amazon Resource Name, taken apart. Account is empty for what AWS itself owns, such as its managed policies.
type ARN struct{ Partition, Service, Region, Account, Resource string }

// ParseARN reports false for text that is no ARN.
func ParseARN(s string) (ARN, bool) {
	if !strings.HasPrefix(s, "arn:aws") {
		return ARN{}, false
	}
	f := strings.SplitN(s, ":", 6)
	if len(f) < 6 || f[2] == "" || f[5] == "" {
		return ARN{}, false
	}
	a := ARN{Partition: f[1], Service: f[2], Region: f[3], Resource: f[5]}
	if len(f[4]) == 12 {
		a.Account = f[4]
	}
	return a, true
}

// class splits the resource part into its type and the rest: "role/path/r" into "role" and "path/r".
func (a ARN) class() (class, rest string) {
	resource := strings.TrimPrefix(a.Resource, "/")
	i := strings.IndexAny(resource, "/:")
	if i < 0 {
		return resource, ""
	}
	return resource[:i], resource[i+1:]
}

// isRegion recognises a region of any partition by its shape, such as us-gov-west-1.
func isRegion(s string) bool {
	if len(s) < 9 || !isLower(s[0]) || !isDigit(s[len(s)-1]) || s[len(s)-2] != '-' {
		return false
	}
	f := strings.Split(s, "-")
	return len(f) >= 3 && len(f) <= 4 && (len(f[0]) == 2 || f[0] == "eusc") &&
		containsAny(f[len(f)-2], "north", "south", "east", "west", "central")
}

func isAccount(s string) bool { return len(s) == 12 && strings.Trim(s, "0123456789") == "" }

// WholeOf returns the ARN of the resource that a version, an alias, a stream or a secret's field belongs to. Any other text stays as it is.
func WholeOf(ref string) string {
	a, ok := ParseARN(ref)
	switch {
	case !ok:
		return ref
	case a.Service == "lambda" && strings.HasPrefix(a.Resource, "function:"), a.Service == "secretsmanager", a.Service == "logs":
		return firstFields(ref, ":", 7)
	case a.Service == "dynamodb" && containsAny(a.Resource, "/stream/", "/index/"):
		return firstFields(ref, "/", 2)
	}
	return ref
}

func firstFields(s, separator string, n int) string {
	fields := strings.Split(s, separator)
	return strings.Join(fields[:min(n, len(fields))], separator)
}
