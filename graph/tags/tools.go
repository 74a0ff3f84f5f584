package tags

import (
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// tools pairs a word, in its Squeeze form, with the tool that it stands for in a tag.
var tools = []struct{ word, name string }{
	{"terraform", "Terraform"}, {"terragrunt", "Terraform"}, {"opentofu", "OpenTofu"}, {"pulumi", "Pulumi"}, {"crossplane", "Crossplane"},
	{"servicesk8saws", "ACK"}, {"karpenter", "Karpenter"}, {"velero", "Velero"}, {"ansible", "Ansible"},
}

// managerKeys end the keys whose value is a manager, whichever that is. They are in their Squeeze form.
var managerKeys = []string{"managedby", "managedvia", "managedwith", "provisioner", "provisionedby", "iac", "iactool"}

// terraformKey matches keys such as tf:workspace and TFWorkspace.
var terraformKey = regexp.MustCompile(`^(?i:tf)([:_/-]|[A-Z][a-z])`)

// nobody lists the values by which a tag says that no tool is meant.
var nobody = []string{"false", "no", "none", "na", "manual", "manually", "hand", "console", "clickops"}

// Tool says which tag shows that a tool manages or selects a resource, or returns "".
// Such a tool may be about to use the resource, or would make it again under a new id.
func Tool(tags map[string]string) string {
	var firstKey, firstTool string // so that the map's order does not change the result
	for key, value := range tags {
		if tool := toolIn(key, value); tool != "" && (firstTool == "" || key < firstKey) {
			firstKey, firstTool = key, tool
		}
	}
	if firstTool == "" {
		return ""
	}
	return "its tag " + text.Clean(firstKey) + " says that " + firstTool + " manages or selects it"
}

func toolIn(key, value string) string {
	if key == Name || strings.HasPrefix(key, "aws:") || strings.HasPrefix(key, "unsnarl:") || nameInValue[key] != "" {
		return ""
	}
	plainKey, plainValue := Squeeze(key), Squeeze(value)
	if slices.Contains(nobody, plainValue) {
		return ""
	}
	namesManager := slices.ContainsFunc(managerKeys, func(end string) bool { return strings.HasSuffix(plainKey, end) })
	for _, tool := range tools {
		if strings.Contains(plainKey, tool.word) || strings.Contains(plainValue, tool.word) {
			return tool.name
		}
	}
	switch {
	case terraformKey.MatchString(key):
		return "Terraform"
	case namesManager && plainValue != "":
		return text.Clean(value)
	}
	return ""
}

// IsProvenance reports whether a tag only tells who made a resource, or from what, so that a name in it is no reference.
func IsProvenance(key string) bool {
	return strings.HasPrefix(key, "aws:") || strings.HasPrefix(key, "unsnarl:") || nameInValue[key] != "" || idInValue[key] != "" ||
		IsContactKey(key)
}
