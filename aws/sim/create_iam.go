package sim

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// serveIAMCreates models the calls that put back roles, profiles and policies. Every document is the simulator's own.
func (a *Account) serveIAMCreates() {
	serve(a, a.createRole)
	serve(a, a.putRolePolicy)
	serve(a, a.createProfile)
	serve(a, a.addRoleToProfile)
	serve(a, a.createPolicy)
	serve(a, a.attachPolicy)
	serve(a, func(in *iam.GetRolePolicyInput) (*iam.GetRolePolicyOutput, error) {
		_, err := a.find(kInlinePolicy, new(text(in.RoleName)+"/"+text(in.PolicyName)))
		return &iam.GetRolePolicyOutput{RoleName: in.RoleName, PolicyName: in.PolicyName, PolicyDocument: new(policyDocument)}, err
	})
	serve(a, func(in *iam.GetPolicyVersionInput) (*iam.GetPolicyVersionOutput, error) {
		_, err := a.find(kPolicyVersion, new(text(in.PolicyArn)+"/"+text(in.VersionId)))
		return &iam.GetPolicyVersionOutput{PolicyVersion: &types.PolicyVersion{VersionId: in.VersionId, Document: new(policyDocument)}}, err
	})
	serve(a, func(in *iam.TagRoleInput) (*iam.TagRoleOutput, error) {
		return nil, a.retag(kRole, in.RoleName, fromIAM(in.Tags), nil)
	})
	serve(a, func(in *iam.UntagRoleInput) (*iam.UntagRoleOutput, error) {
		return nil, a.retag(kRole, in.RoleName, nil, in.TagKeys)
	})
	serve(a, func(in *iam.TagPolicyInput) (*iam.TagPolicyOutput, error) {
		return nil, a.retag(kPolicy, in.PolicyArn, fromIAM(in.Tags), nil)
	})
	serve(a, func(in *iam.UntagPolicyInput) (*iam.UntagPolicyOutput, error) {
		return nil, a.retag(kPolicy, in.PolicyArn, nil, in.TagKeys)
	})
	serve(a, func(in *iam.TagInstanceProfileInput) (*iam.TagInstanceProfileOutput, error) {
		return nil, a.retag(kProfile, in.InstanceProfileName, fromIAM(in.Tags), nil)
	})
	serve(a, func(in *iam.UntagInstanceProfileInput) (*iam.UntagInstanceProfileOutput, error) {
		return nil, a.retag(kProfile, in.InstanceProfileName, nil, in.TagKeys)
	})
}

func fromIAM(tags []types.Tag) Tags {
	return tagsFrom(tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
}

func (a *Account) nameIsFree(k kind, id string) error {
	if a.byKey[key{k, id}].live() {
		return refuse("EntityAlreadyExists", "The %s with name %s already exists.", k, id)
	}
	return nil
}

// checkDocument refuses a document that is still URL-encoded, as IAM sent it.
func checkDocument(document *string) error {
	if !strings.HasPrefix(text(document), "{") {
		return refuse("MalformedPolicyDocument", "This policy contains invalid Json")
	}
	return nil
}

func (a *Account) createRole(in *iam.CreateRoleInput) (*iam.CreateRoleOutput, error) {
	name := text(in.RoleName)
	err := cmp.Or(a.nameIsFree(kRole, name), checkDocument(in.AssumeRolePolicyDocument))
	if err != nil {
		return nil, err
	}
	role := &resource{kind: kRole, id: name, trust: url.QueryEscape(text(in.AssumeRolePolicyDocument))}
	a.view.touched = a.addIAM(role, "role/"+name, "AROA", fromIAM(in.Tags))
	return &iam.CreateRoleOutput{Role: new(listedRole(a.view.touched))}, nil
}

func (a *Account) putRolePolicy(in *iam.PutRolePolicyInput) (*iam.PutRolePolicyOutput, error) {
	return nil, a.change(kRole, in.RoleName, func(role *resource) error {
		id, err := role.id+"/"+text(in.PolicyName), checkDocument(in.PolicyDocument)
		if err == nil && !a.byKey[key{kInlinePolicy, id}].live() {
			a.add(&resource{kind: kInlinePolicy, id: id, name: text(in.PolicyName), parent: role, hidden: true}, nil)
		}
		return err
	})
}

func (a *Account) createProfile(in *iam.CreateInstanceProfileInput) (*iam.CreateInstanceProfileOutput, error) {
	name := text(in.InstanceProfileName)
	err := a.nameIsFree(kProfile, name)
	if err != nil {
		return nil, err
	}
	a.view.touched = a.addIAM(&resource{kind: kProfile, id: name}, "instance-profile/"+name, "AIPA", fromIAM(in.Tags))
	return &iam.CreateInstanceProfileOutput{InstanceProfile: new(a.listedProfile(a.view.touched))}, nil
}

func (a *Account) addRoleToProfile(in *iam.AddRoleToInstanceProfileInput) (*iam.AddRoleToInstanceProfileOutput, error) {
	profile, profileErr := a.live(kProfile, in.InstanceProfileName)
	role, roleErr := a.live(kRole, in.RoleName)
	switch {
	case profileErr != nil || roleErr != nil:
		return nil, cmp.Or(profileErr, roleErr)
	case a.usedBy(profile, kProfileRole):
		return nil, refuse("LimitExceeded", "Cannot exceed quota for InstanceSessionsPerInstanceProfile: 1")
	}
	a.create(&resource{kind: kProfileRole, id: profile.id + "/" + role.id}, nil, profile, role)
	return nil, nil
}

func (a *Account) createPolicy(in *iam.CreatePolicyInput) (*iam.CreatePolicyOutput, error) {
	name := text(in.PolicyName)
	err := cmp.Or(a.nameIsFree(kPolicy, a.globalARN("iam", a.opts.AccountID, "policy/"+name)), checkDocument(in.PolicyDocument))
	if err != nil {
		return nil, err
	}
	policy := a.addIAM(&resource{kind: kPolicy, name: name}, "policy/"+name, "ANPA", fromIAM(in.Tags))
	a.add(&resource{kind: kPolicyVersion, id: policy.id + "/" + defaultVersion, name: defaultVersion, parent: policy, builtin: true,
		hidden: true}, nil)
	a.view.touched = policy
	return &iam.CreatePolicyOutput{Policy: new(a.listedPolicy(policy))}, nil
}

func (a *Account) attachPolicy(in *iam.AttachRolePolicyInput) (*iam.AttachRolePolicyOutput, error) {
	role, roleErr := a.live(kRole, in.RoleName)
	policy, policyErr := a.live(kPolicy, in.PolicyArn)
	if roleErr != nil || policyErr != nil {
		return nil, cmp.Or(roleErr, policyErr)
	}
	id := role.id + "/" + policy.id
	if !a.byKey[key{kPolicyLink, id}].live() {
		a.create(&resource{kind: kPolicyLink, id: id}, nil, role, policy)
	}
	return nil, nil
}
