package api

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// ErrNotOffered is the class of errors from a service that the region or the account does not have.
var ErrNotOffered = errors.New("not offered here")

// Error is a failed call in AWS's own words. It wraps its class, if it has one.
type Error struct {
	Action, Code, Message string
	class                 error
}

func (e *Error) Error() string {
	if e.Code == "" {
		return text.Clean(e.Message)
	}
	return text.Clean(strings.TrimSuffix(e.Code+": "+e.Message, ": "))
}

func (e *Error) Unwrap() error { return e.class }

// SignInError says why there are no credentials. It keeps nothing of the SDK's error, which may quote a secret key.
// No call can succeed until it is fixed, so a run treats it as expired credentials.
type SignInError string

func (e SignInError) Error() string { return string(e) }
func (SignInError) Unwrap() error   { return graph.ErrExpired }

// unanswered hides its cause from the SDK's retryer, because retrying a create could make two resources.
type unanswered struct{ cause error }

func (e unanswered) Error() string      { return "no clear answer" }
func (unanswered) RetryableError() bool { return false }

// inDoubt reports whether the SDK would repeat a call that AWS may have carried out.
func inDoubt(err error) bool {
	var signIn SignInError
	return err != nil && !throttled(err) && !errors.As(err, &signIn) &&
		retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
}

func (s *Site) classify(called Operation, err error) error {
	// Drop the SDK's wrapping of a credentials error, which adds nothing.
	var signIn SignInError
	if errors.As(err, &signIn) {
		return &Error{Action: called.Action(), Message: signIn.Error(), class: signIn}
	}
	var lost unanswered
	if errors.As(err, &lost) {
		return &Error{Action: called.Action(), Message: "no clear answer: " + s.classify(called, lost.cause).Error(), class: graph.ErrUnanswered}
	}
	var answer smithy.APIError
	if errors.As(err, &answer) {
		// Outside the commercial regions, a service that is not there may answer with a denial that has no message.
		if answer.ErrorCode() == "AccessDeniedException" && answer.ErrorMessage() == "" && s.Account.Partition != "aws" && s.lacks(called) {
			return &Error{Action: called.Action(), Code: answer.ErrorCode(), class: ErrNotOffered}
		}
		return Answered(called, answer.ErrorCode(), answer.ErrorMessage())
	}
	e := &Error{Action: called.Action(), Message: err.Error()}
	var wrapped *smithy.OperationError
	var transport *url.Error
	if errors.As(err, &transport) {
		e.Message = transport.Err.Error()
	} else if errors.As(err, &wrapped) {
		e.Message = wrapped.Err.Error()
	}

	switch {
	case strings.Contains(err.Error(), "failed to refresh cached credentials"):
		e.class = graph.ErrExpired
	case hasNoHost(err) && s.lacks(called):
		e.class = ErrNotOffered
	}
	return e
}

// proxyFoundNoHost holds the statuses with which a proxy answers CONNECT for a name that it cannot resolve. Forbidden is its own refusal.
var proxyFoundNoHost = []string{"bad gateway", "service unavailable", "not found"}

// hasNoHost reports whether a call failed as it does if its host name does not exist. Filtered DNS gives the same errors.
// A FIPS host may be missing where the service is not.
func hasNoHost(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.IsNotFound && !strings.Contains(lookup.Name, "fips") && !strings.Contains(err.Error(), "proxyconnect")
	}
	transport, ok := errors.AsType[*url.Error](err)
	return ok && !strings.Contains(transport.URL, "fips") && slices.Contains(proxyFoundNoHost, strings.ToLower(transport.Err.Error()))
}

// lacks reports whether the SDK's endpoint data knows the region, and has no endpoint of the service there.
// That data lags behind AWS, so it only explains a failed call, and never saves one.
func (s *Site) lacks(called Operation) bool {
	if !called.Service().Sparse || s.config.BaseEndpoint != nil || s.Region == graph.Global && s.Account.Partition == "aws" {
		return false
	}
	return slices.Contains(strings.Fields(regionsWithout[called.Package()]), s.config.Region)
}

// Answered classes an error by its wire code. AWS's spelling varies, so case is ignored.
func Answered(called Operation, code, message string) error {
	class, known := called.Service().Classes[code]
	if !known {
		class = classOf(called, strings.ToLower(code), strings.ToLower(message))
	}
	for phrase, worded := range called.Service().Worded {
		if class == nil && strings.Contains(message, phrase) {
			class = worded
		}
	}
	return &Error{Action: called.Action(), Code: code, Message: message, class: class}
}

func has(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func classOf(called Operation, code, message string) error {
	vague := has(code, "validationerror", "invalidchangebatch", "clientexception", "invalidparameter")
	switch {
	case has(code, "expiredtoken", "requestexpired", "tokenrefreshrequired"):
		return graph.ErrExpired
	// EC2 answers AuthFailure for an address that a service's network interface is using.
	case code == "authfailure" && strings.HasSuffix(called.Name, "Address"):
		return graph.ErrInUse
	// IAM's changes take some seconds to reach the services that rely on them.
	case !called.Reads() && !strings.HasPrefix(called.Name, "Delete") &&
		has(message, "cannot be assumed", "unable to assume", "invalid principal", "invalid iam instance profile"):
		return graph.ErrUnready
	case has(code, "accessdenied", "unauthorized", "notauthorized", "authorizationerror", "forbidden", "authfailure"):
		return graph.ErrDenied
	case has(code, "notfound", "nosuch", "notattached", "nonexistent", "doesnotexist", "servicenotactive"), code == "invalidtarget",
		code == "invalidamiid.unavailable", vague && has(message, "not found", "does not exist", "not part of auto scaling group"):
		return graph.ErrGone
	case has(code, "alreadyexists", "duplicate", "nameexists", "alreadyassociated"), vague && has(message, "already exists"):
		return graph.ErrExists
	case has(code, "dependencyviolation", "inuse", "conflict", "notempty", "clustercontains", "inprogress", "incorrectstate"),
		has(code, "existingvpcendpoint"), strings.HasPrefix(code, "invalid") && has(code, "state"), vague && has(message, "in use"):
		return graph.ErrInUse
	case has(code, "optinrequired", "subscriptionrequired", "unknownoperation", "unsupportedoperation", "invalidaction"),
		called.Reads() && lacksFeature(code, message):
		return ErrNotOffered
	}
	return nil
}

// lacksFeature recognises the answers of a service that is in the region without one of its features, such as global databases.
func lacksFeature(code, message string) bool {
	return has(code, "invalidparametervalue") && has(message, "access denied to api version") ||
		code == "badrequestexception" && has(message, "not supported for region", "not supported in this region")
}

// UnlessGone drops a not-found error.
func UnlessGone(err error) error {
	if errors.Is(err, graph.ErrGone) {
		return nil
	}
	return err
}

// Worst returns the first error, unless a later one matters more: neither an absent service nor one locked resource may hide a gap.
func Worst(errs ...error) error {
	var worst error
	for _, err := range errs {
		if gravity(err) > gravity(worst) {
			worst = err
		}
	}
	return worst
}

func gravity(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ErrNotOffered):
		return 1
	case ShutOut(err):
		return 2
	}
	return 3
}

// ShutOut reports whether one resource refused the caller, through its own policy or its KMS key. The caller may have the IAM action.
func ShutOut(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.shutOutBy() != ""
}

// keyRefusal matches the code or the message of a read that needed a KMS key, and could not use it.
var keyRefusal = regexp.MustCompile(`(?i)kms:Decrypt|^Kms(AccessDenied|InvalidState|Disabled)|KMS.* (denied|disabled)|denied.* KMS key`)

func (e *Error) shutOutBy() string {
	switch {
	case !strings.HasPrefix(e.Action, "kms:") && keyRefusal.MatchString(e.Code+" "+e.Message):
		return e.Action + " needs to decrypt with its KMS key, and may not"
	case errors.Is(e, graph.ErrDenied) && strings.Contains(e.Message, "resource-based policy"):
		return "its own policy does not allow " + e.Action
	}
	return ""
}

// denier matches, in a denial's message, the types of policy that the caller cannot change.
var denier = regexp.MustCompile(`(?i)(service control policy|resource control policy|permissions boundary|VPC endpoint policy)`)

// Gap describes a failed listing.
func (s *Site) Gap(kind string, err error) graph.Gap {
	gap := graph.Gap{Account: s.Account.ID, Region: s.Region, Kind: kind, Error: err.Error(), Denied: errors.Is(err, graph.ErrDenied)}
	var failure *Error
	if errors.As(err, &failure) {
		gap.Action, gap.Error, gap.DeniedBy = failure.Action, WithAction(err), failure.deniedBy()
	}
	// These codes come from a region that the account has not enabled. No IAM permission would help.
	if failure != nil && slices.Contains([]string{"AuthFailure", "InvalidClientTokenId", "UnrecognizedClientException"}, failure.Code) {
		gap.Denied, gap.Error = false, "AWS does not accept the credentials in "+s.Region+" ("+failure.Code+"); is that region enabled?"
	}
	return gap
}

func (e *Error) deniedBy() string {
	policy := denier.FindString(e.Message)
	if policy == "" || !errors.Is(e, graph.ErrDenied) {
		return ""
	}
	return "a " + policy
}

// WithAction says which IAM action failed, or is missing.
func WithAction(err error) string {
	var failure *Error
	switch {
	case !errors.As(err, &failure):
		return err.Error()
	case failure.deniedBy() != "":
		return failure.deniedBy() + " denies " + failure.Action + " (" + failure.Code + ")"
	case failure.shutOutBy() != "":
		return failure.shutOutBy() + " (" + failure.Code + ")"
	case errors.Is(err, graph.ErrDenied):
		return "the IAM action " + failure.Action + " is missing (" + failure.Code + ")"
	}
	return failure.Action + " failed: " + err.Error()
}
