package sim

import (
	"net/url"
	"slices"
	"strings"
)

// denying is the class of an inline policy or a policy version whose document only denies.
const denying = "denying"

var denyDocument = url.QueryEscape(`{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"ec2:DescribeImages","Resource":"*"}]}`)

func documentOf(r *resource) *string {
	if r.class == denying {
		return new(denyDocument)
	}
	return new(policyDocument)
}

func classOfDocument(document *string) string {
	if strings.Contains(text(document), `"Deny"`) {
		return denying
	}
	return ""
}

// InlineDeny gives a role an inline policy that only denies. It is listed after the role's inline policy that allows.
func (a *Account) InlineDeny(role string) {
	defer a.lock()()
	a.add(&resource{kind: kInlinePolicy, id: role + "/limits", name: "limits", class: denying, parent: a.must(role, kRole), hidden: true}, nil)
}

// DenyPolicy makes a managed policy that only denies.
func (a *Account) DenyPolicy(name string, tags Tags) string {
	arn := a.Policy(name, tags)
	defer a.lock()()
	policy := a.must(arn, kPolicy)
	policy.class = denying
	for _, version := range ofKind(policy.users, kPolicyVersion) {
		version.class = denying
	}
	return arn
}

// MoreOpen returns the roles that an SDK call has created or granted a permission, and that can be assumed while a Deny that they were
// built with is missing. A restored role is compared with any that had its name.
func (a *Account) MoreOpen() []string {
	defer a.lock()()
	policies := slices.Concat(a.byKind[kInlinePolicy], a.byKind[kPolicyLink])
	denies := func(r *resource) bool {
		return r.class == denying || r.kind == kPolicyLink && r.one(kPolicy).class == denying
	}
	return idsOf(where(a.byKind[kRole], func(role *resource) bool {
		own := where(policies, func(r *resource) bool { return strings.HasPrefix(r.id, role.id+"/") })
		lacksDeny := slices.ContainsFunc(own, func(r *resource) bool { return denies(r) && !a.byKey[key{r.kind, r.id}].live() })
		allowed := slices.ContainsFunc(own, func(r *resource) bool { return r.live() && r.state == byCall && !denies(r) })
		assumable := role.trust == "" || strings.Contains(role.trust, "Allow")
		return role.live() && assumable && lacksDeny && (allowed || role.state == byCall)
	}))
}
