package aws

import (
	"fmt"
	"reflect"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/graph"
)

type iamUser struct {
	types.UserDetail
	ActiveKeys  int
	HasPassword bool
}

var _ = register(kind[iamUser]{
	Kind: graph.Kind{Name: "iam-user", Noun: "user", Global: true, Touches: words("iam-policy")},
	List: expand(authorities, func(a authority) []iamUser {
		return mapped(a.users, func(u types.UserDetail) iamUser { return iamUser{UserDetail: u} })
	}),
	Find: ask((*iam.Client).GetUser,
		func(u iamUser) *iam.GetUserInput { return &iam.GetUserInput{UserName: u.UserName} },
		func(u iamUser, out *iam.GetUserOutput) []iamUser {
			return mapped(single(out.User), func(now types.User) iamUser { u.Tags, u.UserId = now.Tags, now.UserId; return u })
		}),
	Late: details(
		get((*iam.Client).ListAccessKeys, func(u iamUser) *iam.ListAccessKeysInput { return &iam.ListAccessKeysInput{UserName: u.UserName} },
			func(u *iamUser, out *iam.ListAccessKeysOutput) {
				u.ActiveKeys = len(where(out.AccessKeyMetadata, func(k types.AccessKeyMetadata) bool { return k.Status == types.StatusTypeActive }))
			}),
		get((*iam.Client).GetLoginProfile, func(u iamUser) *iam.GetLoginProfileInput { return &iam.GetLoginProfileInput{UserName: u.UserName} },
			func(u *iamUser, out *iam.GetLoginProfileOutput) { u.HasPassword = out.LoginProfile != nil })),
	Describe: func(d *draft, u iamUser) {
		d.ID, d.Name, d.ARN, d.Version, d.Created = str(u.UserName), str(u.UserName), str(u.Arn), str(u.UserId), val(u.CreateDate)
		if d.site.isCaller("user", d.ID) {
			d.Locked = "it is the user that unsnarl runs as"
		}
		if u.ActiveKeys > 0 {
			d.note("it has %s, which will stop working", graph.Count(u.ActiveKeys, "active access key"))
		}
		if u.HasPassword {
			d.Breaks = "it has a console password, so a person may sign in as it"
		}
		d.blocks("iam-policy", "{b} is the permissions boundary of {a}", "PermissionsBoundary", str(val(u.PermissionsBoundary).PermissionsBoundaryArn)).code(deleteConflict).guard()
	},
	Delete: writes(
		do((*iam.Client).DeleteLoginProfile, func(u iamUser) *iam.DeleteLoginProfileInput {
			return when(u.HasPassword, iam.DeleteLoginProfileInput{UserName: u.UserName})
		}),
		credentials((*iam.Client).ListAccessKeys, "AccessKeyMetadata", "AccessKeyId", (*iam.Client).DeleteAccessKey),
		credentials((*iam.Client).ListSigningCertificates, "Certificates", "CertificateId", (*iam.Client).DeleteSigningCertificate),
		credentials((*iam.Client).ListSSHPublicKeys, "SSHPublicKeys", "SSHPublicKeyId", (*iam.Client).DeleteSSHPublicKey),
		credentials((*iam.Client).ListServiceSpecificCredentials, "ServiceSpecificCredentials", "ServiceSpecificCredentialId", (*iam.Client).DeleteServiceSpecificCredential),
		credentials((*iam.Client).ListMFADevices, "MFADevices", "SerialNumber", (*iam.Client).DeactivateMFADevice),
		doEach((*iam.Client).DeleteUserPolicy, func(u iamUser) []iam.DeleteUserPolicyInput {
			return mapped(u.UserPolicyList, func(p types.PolicyDetail) iam.DeleteUserPolicyInput {
				return iam.DeleteUserPolicyInput{UserName: u.UserName, PolicyName: p.PolicyName}
			})
		}),
		do((*iam.Client).DeleteUser, func(u iamUser) *iam.DeleteUserInput { return &iam.DeleteUserInput{UserName: u.UserName} })),
})

// credentials removes all of a user's credentials of one sort. They are listed
// only now, since five more calls for each user would slow every scan. rows
// names the listing's slice, and id the field that a row and the removal share.
func credentials[ListIn, ListOut, In, Out any](lister method[iam.Client, ListIn, ListOut, iam.Options], rows, id string, remover method[iam.Client, In, Out, iam.Options]) write[iamUser] {
	list, remove := api(lister), api(remover)
	return write[iamUser]{
		actions: []string{list.action, remove.action},
		run: func(j *job, u iamUser) error {
			var found []In
			err := list.pages(j.ctx, j.site, forUser[ListIn](u), func(out *ListOut) bool {
				for _, row := range reflect.ValueOf(out).Elem().FieldByName(rows).Seq2() {
					in := forUser[In](u)
					reflect.ValueOf(in).Elem().FieldByName(id).Set(row.FieldByName(id))
					found = append(found, *in)
				}
				return true
			})
			if err != nil {
				return err
			}
			return doEach(remover, func(iamUser) []In { return found }).run(j, u)
		},
		script: func(u iamUser, _ string) []command {
			query := graph.Quote(rows + "[]." + id + " || `[]`") // the CLI would print a missing list as None
			return []command{command(fmt.Sprintf(`for id in $(%s --query %s --output text); do %s --%s "$id"; done`,
				commandFor(list.operation, *forUser[ListIn](u)), query, commandFor(remove.operation, *forUser[In](u)), kebab(id)))}
		},
	}
}

func forUser[I any](u iamUser) *I {
	in := new(I)
	reflect.ValueOf(in).Elem().FieldByName("UserName").Set(reflect.ValueOf(u.UserName))
	return in
}

var _ = register(kind[policyAttachment]{
	Kind:   graph.Kind{Name: "user-policy-attachment", Noun: "attached policy", Verb: "detach", Global: true, Attachment: true, Touches: words("iam-user iam-policy")},
	Within: words("iam-user"),
	List: expand(authorities, func(a authority) (found []policyAttachment) {
		for _, u := range a.users {
			found = append(found, attachmentsOf(u.UserName, u.AttachedManagedPolicies)...)
		}
		return found
	}),
	Find: ask((*iam.Client).ListAttachedUserPolicies,
		func(a policyAttachment) *iam.ListAttachedUserPoliciesInput {
			return &iam.ListAttachedUserPoliciesInput{UserName: a.Holder}
		},
		func(a policyAttachment, out *iam.ListAttachedUserPoliciesOutput) []policyAttachment {
			return attachmentsOf(a.Holder, out.AttachedPolicies)
		}),
	Describe: describeAttachment("iam-user"),
	Delete: writes(do((*iam.Client).DetachUserPolicy, func(a policyAttachment) *iam.DetachUserPolicyInput {
		return &iam.DetachUserPolicyInput{UserName: a.Holder, PolicyArn: a.PolicyArn}
	})),
})
