package cloudcontrol

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Cloud Control runs a type's handler, which calls the service with the caller's rights. It wraps the service's error in one of its own.

// typeCodes are the error codes that are about one type or its handler, and not about Cloud Control.
var typeCodes = strings.Fields(`GeneralServiceException HandlerFailureException HandlerInternalFailureException InvalidCredentialsException
	InvalidRequestException NetworkFailureException NotStabilizedException PrivateTypeException ResourceConflictException
	ResourceNotFoundException ServiceInternalErrorException ServiceLimitExceededException ThrottlingException TypeNotFoundException
	UnsupportedActionException`)

var (
	deniedAction = regexp.MustCompile(`perform:? ([\w-]+:\w+)`)
	denial       = regexp.MustCompile(`(?i)access ?denied|not authori[sz]ed|unauthori[sz]ed|forbidden|status code: 403`)
	denier       = regexp.MustCompile(`(?i)(service|resource) control policy|permissions boundary|VPC endpoint policy|resource-based policy`)
	// absence matches a service's words for a feature that the region lacks, or that the account has never switched on.
	absence = regexp.MustCompile(`(?i)(not|n't) (currently )?(subscribed|enabled|onboarded)|needs a subscription|OptInRequired` +
		`|(not |un)(available|supported) in (this|the)[ \w-]* region|UnknownOperation|UnsupportedOperation|InvalidAction` +
		`|is not valid for this web service|Unable to determine service/operation name|UnknownHostException`)
	// unlistable matches the words of a handler that wants more than its schema says, so that no listing can succeed.
	unlistable = regexp.MustCompile(`(?i)ResourceModel|required (key|property|parameter)|missing (required|parameter)|MissingParameter` +
		`|is required|(must not|cannot) be null|does not exist|NotExists`)
)

// errUnlistable is the api.ErrNotOffered of a type that may well have resources here.
var errUnlistable error = unlistableError{}

type unlistableError struct{}

func (unlistableError) Error() string { return "Cloud Control cannot list this type" }
func (unlistableError) Unwrap() error { return api.ErrNotOffered }

// actionIn returns the IAM action that an error's message says is missing, or "".
func actionIn(e *api.Error) string {
	if match := deniedAction.FindStringSubmatch(e.Message); match != nil {
		return match[1]
	}
	return ""
}

// deniesItself reports whether an error says that the caller may not make one of Cloud Control's own calls.
func deniesItself(err error, call api.Op) bool {
	var e *api.Error
	return errors.As(err, &e) && strings.HasSuffix(actionIn(e), ":"+call.Name)
}

// failsEveryType reports whether a listing's error is Cloud Control's own, so that other types would fare no better.
func failsEveryType(err error) bool {
	var e *api.Error
	if !errors.As(err, &e) {
		return false
	}
	fromHandler := slices.Contains(typeCodes, e.Code) || actionIn(e) != "" ||
		text.ContainsAny(e.Message, "Handler", "for operation", "(Service:")
	return deniesItself(err, listResources) || !fromHandler
}

// unwrapped classes an error by what the handler's service said.
func unwrapped(t *cftypes.Type, call api.Op, err error) error {
	var e *api.Error
	if !errors.As(err, &e) || deniesItself(err, call) || errors.Is(err, graph.ErrExpired) {
		return err
	}
	action := actionIn(e)
	switch {
	case e.Code == "TypeNotFoundException":
		return err
	case e.Code == "UnsupportedActionException":
		return errUnlistable
	case action == "" && absence.MatchString(e.Message):
		return api.ErrNotOffered
	case errors.Is(err, graph.ErrDenied) || denial.MatchString(e.Message):
		return denied(t, call, e, action)
	case call.Operation == listResources.Operation && unlistable.MatchString(e.Message):
		return errUnlistable
	case call.Operation == getResource.Operation && e.Code != "" && !errors.Is(err, graph.ErrGone) && !errors.Is(err, api.ErrNotOffered):
		// A handler that fails to read a resource may quote its properties.
		return fmt.Errorf("reading %s failed (%s)", t.Name, e.Code)
	}
	return err
}

// denied makes the error for a handler that lacks an action. It is a denial only if unsnarl policy can mend it.
func denied(t *cftypes.Type, call api.Op, from *api.Error, action string) error {
	var e *api.Error
	errors.As(api.Answered(call.Operation, "AccessDeniedException", from.Message), &e)
	e.Message = denier.FindString(from.Message) // the rest may quote the resource
	e.Code = from.Code
	e.Action = cmp.Or(action, "to read "+t.Name)
	offered := slices.ContainsFunc(ReadsOf(t.Service()), func(granted string) bool { return strings.EqualFold(granted, action) })
	if action != "" && !offered && !text.ContainsAny(from.Message, "control policy", "permissions boundary") {
		return fmt.Errorf("%s needs the IAM action %s, which unsnarl policy leaves out", t.Name, action)
	}
	return e
}
