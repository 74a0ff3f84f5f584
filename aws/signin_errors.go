package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	"unsnarl/graph/text"
)

var errNoCode = errors.New("no MFA code")

// plainErrors is a provider of credentials whose errors are safe to show, at the start and at every refresh.
type plainErrors struct {
	*aws.CredentialsCache
	login *login
}

func (p plainErrors) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := p.CredentialsCache.Retrieve(ctx)
	switch {
	case err == nil:
		p.login.signedIn.Store(true)
		return credentials, nil
	case ctx.Err() != nil:
		return aws.Credentials{}, context.Cause(ctx)
	}
	return aws.Credentials{}, api.SignInError(text.Clean(p.login.explain(err)))
}

// explain classes an error by its type, since its text misleads: a denied AssumeRole quotes the caller, which may be an SSO role.
func (l *login) explain(err error) string {
	var (
		helper    *processcreds.ProviderError
		exit      *exec.ExitError
		answer    smithy.APIError
		transport *url.Error
	)
	service := failedService(err)
	switch {
	case errors.Is(err, errNoCode) && l.signedIn.Load():
		return "the session that the MFA code opened has ended; run again, and set duration_seconds in the profile for a longer one"
	case errors.Is(err, errNoCode):
		return "the role needs an MFA code, which unsnarl can ask for only on a terminal, as it starts; run it in one" + l.flag(" with ") +
			", or export credentials first: aws configure export-credentials --format env" + l.flag(" ")
	case errors.As(err, &helper) && errors.As(err, &exit):
		return fmt.Sprintf("the profile's credential_process failed (%s); run it by hand to see why", exit)
	case errors.As(err, &helper):
		return "the profile's credential_process did not print credentials as JSON and nothing else; " +
			"its output may hold a secret and is not shown, so run it by hand"
	case service == "ec2imds":
		return "no AWS credentials were found; set AWS_PROFILE or run aws configure, or try unsnarl --demo, which needs none"
	case service == sts.ServiceID && errors.As(err, &answer):
		return fmt.Sprintf("the role could not be assumed (%s: %s)", answer.ErrorCode(), answer.ErrorMessage())
	case errors.As(err, &transport):
		return fmt.Sprintf("could not reach %s to sign in (%s); check the network, the region and --endpoint-url",
			cmp.Or(service, "the source of credentials"), transport.Err)
	case l.sso:
		return "the SSO login has expired, is missing or does not give that role; run: aws sso login" + l.flag(" ")
	}
	return "the AWS credentials could not be loaded (unsnarl --demo needs none): " + err.Error()
}

// failedService names the service of the innermost failed call. AssumeRole may fail because fetching its source credentials did.
func failedService(err error) string {
	service := ""
	for {
		var call *smithy.OperationError
		if !errors.As(err, &call) {
			return service
		}
		service, err = call.ServiceID, call.Err
	}
}

// flag returns lead and this login's --profile flag, or "" if it has no profile.
func (l *login) flag(lead string) string {
	return profileFlag(lead, cmp.Or(l.profile, os.Getenv("AWS_PROFILE")))
}

func profileFlag(lead, profile string) string {
	if profile == "" {
		return ""
	}
	return lead + "--profile " + text.Quote(text.Clean(profile))
}
