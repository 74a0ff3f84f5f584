package sim

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

// serveIAMCreates models the calls that restore roles, profiles and policies. Permission policies read back as stock documents.
func (a *Account) serveIAMCreates() {
	serve(a, a.createRole)
	serve(a, a.updateTrust)
	serve(a, a.putRolePolicy)
	serve(a, a.createProfile)
	serve(a, a.addRoleToProfile)
	serve(a, a.createPolicy)
	serve(a, a.createPolicyVersion)
	serve(a, a.attachPolicy)
	serve(a, func(in *iam.GetPolicyVersionInput) (*iam.GetPolicyVersionOutput, error) {
		r, err := a.find(kPolicyVersion, new(text(in.PolicyArn)+"/"+text(in.VersionId)))
		if err != nil {
			return nil, err
		}
		return &iam.GetPolicyVersionOutput{PolicyVersion: &types.PolicyVersion{VersionId: in.VersionId, Document: documentOf(r)}}, nil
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

// checkDocument rejects a document that is still URL-encoded, which is how IAM returns documents.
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
	role := &resource{kind: kRole, id: name, state: byCall, trust: url.QueryEscape(text(in.AssumeRolePolicyDocument))}
	a.view.touched = a.addIAM(role, "role/"+name, "AROA", fromIAM(in.Tags))
	return &iam.CreateRoleOutput{Role: new(listedRole(a.view.touched))}, nil
}

func (a *Account) updateTrust(in *iam.UpdateAssumeRolePolicyInput) (*iam.UpdateAssumeRolePolicyOutput, error) {
	return nil, a.change(kRole, in.RoleName, func(role *resource) error {
		err := checkDocument(in.PolicyDocument)
		if err == nil {
			role.trust = url.QueryEscape(text(in.PolicyDocument))
		}
		return err
	})
}

func (a *Account) putRolePolicy(in *iam.PutRolePolicyInput) (*iam.PutRolePolicyOutput, error) {
	return nil, a.change(kRole, in.RoleName, func(role *resource) error {
		id, err := role.id+"/"+text(in.PolicyName), checkDocument(in.PolicyDocument)
		if err == nil && !a.byKey[key{kInlinePolicy, id}].live() {
			a.add(&resource{kind: kInlinePolicy, id: id, name: text(in.PolicyName), parent: role, hidden: true,
				state: byCall, class: classOfDocument(in.PolicyDocument)}, nil)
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
	class := classOfDocument(in.PolicyDocument)
	policy := a.addIAM(&resource{kind: kPolicy, name: name, class: class}, "policy/"+name, "ANPA", fromIAM(in.Tags))
	a.add(&resource{kind: kPolicyVersion, id: policy.id + "/" + defaultVersion, name: defaultVersion, parent: policy, builtin: true,
		hidden: true, class: policy.class}, nil)
	a.view.touched = policy
	return &iam.CreatePolicyOutput{Policy: new(a.listedPolicy(policy))}, nil
}

// createPolicyVersion never makes the new version the default.
func (a *Account) createPolicyVersion(in *iam.CreatePolicyVersionInput) (*iam.CreatePolicyVersionOutput, error) {
	return nil, a.change(kPolicy, in.PolicyArn, func(policy *resource) error {
		name, err := fmt.Sprint("v", len(ofKind(policy.users, kPolicyVersion))+2), checkDocument(in.PolicyDocument)
		if err == nil {
			a.add(&resource{kind: kPolicyVersion, id: policy.id + "/" + name, name: name, parent: policy, hidden: true,
				class: classOfDocument(in.PolicyDocument)}, nil)
		}
		return err
	})
}

func (a *Account) attachPolicy(in *iam.AttachRolePolicyInput) (*iam.AttachRolePolicyOutput, error) {
	role, roleErr := a.live(kRole, in.RoleName)
	policy, policyErr := a.live(kPolicy, in.PolicyArn)
	if roleErr != nil || policyErr != nil {
		return nil, cmp.Or(roleErr, policyErr)
	}
	id := role.id + "/" + policy.id
	if !a.byKey[key{kPolicyLink, id}].live() {
		a.create(&resource{kind: kPolicyLink, id: id, state: byCall}, nil, role, policy)
	}
	return nil, nil
}
