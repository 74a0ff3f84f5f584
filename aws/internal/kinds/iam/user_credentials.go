package iam

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// removeCredentials removes the credentials that block DeleteUser. They are listed only at delete time, since five more calls per user
// would slow every scan.
var removeCredentials = kind.Writes(
	kind.Do((*iam.Client).DeleteLoginProfile, func(u user) *iam.DeleteLoginProfileInput {
		return val.When(u.HasPassword, iam.DeleteLoginProfileInput{UserName: u.UserName})
	}),
	credentials("AccessKeyMetadata", "AccessKeyId", (*iam.Client).ListAccessKeys, (*iam.Client).DeleteAccessKey,
		func(out *iam.ListAccessKeysOutput) []iam.DeleteAccessKeyInput {
			return recastAll[iam.DeleteAccessKeyInput](out.AccessKeyMetadata)
		}),
	credentials("Certificates", "CertificateId", (*iam.Client).ListSigningCertificates, (*iam.Client).DeleteSigningCertificate,
		func(out *iam.ListSigningCertificatesOutput) []iam.DeleteSigningCertificateInput {
			return recastAll[iam.DeleteSigningCertificateInput](out.Certificates)
		}),
	credentials("SSHPublicKeys", "SSHPublicKeyId", (*iam.Client).ListSSHPublicKeys, (*iam.Client).DeleteSSHPublicKey,
		func(out *iam.ListSSHPublicKeysOutput) []iam.DeleteSSHPublicKeyInput {
			return recastAll[iam.DeleteSSHPublicKeyInput](out.SSHPublicKeys)
		}),
	credentials("ServiceSpecificCredentials", "ServiceSpecificCredentialId",
		(*iam.Client).ListServiceSpecificCredentials, (*iam.Client).DeleteServiceSpecificCredential,
		func(out *iam.ListServiceSpecificCredentialsOutput) []iam.DeleteServiceSpecificCredentialInput {
			return recastAll[iam.DeleteServiceSpecificCredentialInput](out.ServiceSpecificCredentials)
		}),
	kind.NewWrite(removeMFADevices, mfaScript, listMFADevices, deactivateMFADevice, deleteVirtualMFADevice),
)

// recastAll converts a listing's rows to the inputs of their delete calls, by matching field names such as UserName and AccessKeyId.
func recastAll[In, Row any](rows []Row) []In {
	return val.Map(rows, func(row Row) In { return *val.Recast[In](row) })
}

// credentials removes a user's credentials of one type. rows and id are field names in the listing's reply, for the exported script.
func credentials[ListIn, ListOut, In, Out any](rows, id string,
	list api.Method[iam.Client, ListIn, ListOut, iam.Options], remove api.Method[iam.Client, In, Out, iam.Options],
	inputs func(*ListOut) []In,
) kind.Write[user] {
	lister, remover := api.For(list), api.For(remove)
	run := func(j *kind.Job, u *user) error {
		var found []In
		err := api.Pages(j.Ctx, j.Site, list, val.Recast[ListIn](userInput(*u)), func(out *ListOut) bool {
			found = append(found, inputs(out)...)
			return true
		})
		for i := 0; i < len(found) && api.UnlessGone(err) == nil; i++ {
			_, err = api.Call(j.Ctx, j.Site, remove, &found[i])
		}
		return err
	}
	script := func(u user, _ string) []kind.Command {
		return []kind.Command{forEach(u, lister, rows, id, removal(u, remover, id))}
	}
	return kind.NewWrite(run, script, lister, remover)
}

func removal(u user, remover api.Op, id string) string {
	return fmt.Sprintf(`%s --%s "$id"`, kind.CommandFor(remover.Operation, userInput(u)), kind.Kebab(id))
}

func forEach(u user, lister api.Op, rows, id, body string) kind.Command {
	query := text.Quote(rows + "[]." + id + " || `[]`") // the CLI would print a missing list as None
	listing := kind.CommandFor(lister.Operation, userInput(u))
	return kind.Command(fmt.Sprintf(`for id in $(%s --query %s --output text); do %s; done`, listing, query, body))
}

var (
	listMFADevices         = api.For((*iam.Client).ListMFADevices)
	deactivateMFADevice    = api.For((*iam.Client).DeactivateMFADevice)
	deleteVirtualMFADevice = api.For((*iam.Client).DeleteVirtualMFADevice)
)

// removeMFADevices deactivates a user's MFA devices. It also deletes the virtual devices, which would otherwise keep their names taken.
func removeMFADevices(j *kind.Job, u *user) error {
	devices, err := kind.Rows[types.MFADevice](j.Ctx, j.Site, (*iam.Client).ListMFADevices, &iam.ListMFADevicesInput{UserName: u.UserName})
	for i := 0; i < len(devices) && api.UnlessGone(err) == nil; i++ {
		err = removeMFADevice(j, u.UserName, devices[i].SerialNumber)
	}
	return err
}

func removeMFADevice(j *kind.Job, userName, serial *string) error {
	_, err := deactivateMFADevice.Call(j.Ctx, j.Site, &iam.DeactivateMFADeviceInput{UserName: userName, SerialNumber: serial})
	if err != nil || !strings.Contains(val.Str(serial), ":mfa/") {
		return err
	}
	_, err = deleteVirtualMFADevice.Call(j.Ctx, j.Site, &iam.DeleteVirtualMFADeviceInput{SerialNumber: serial})
	if errors.Is(err, graph.ErrDenied) {
		// Not fatal: the user can be deleted anyway, and the first release's IAM policy lacks this permission.
		j.Say("leaves its virtual MFA device: " + api.WithAction(err))
		return nil
	}
	return err
}

func mfaScript(u user, _ string) []kind.Command {
	const virtual = `; case "$id" in *:mfa/*) aws iam delete-virtual-mfa-device --serial-number "$id"` + kind.RegionMark + `;; esac`
	return []kind.Command{forEach(u, listMFADevices, "MFADevices", "SerialNumber", removal(u, deactivateMFADevice, "SerialNumber")+virtual)}
}
