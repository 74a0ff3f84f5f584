package aws

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"unsnarl/graph"
)

// errNotOffered is the class of errors from a service that the region or the account does not have.
var errNotOffered = errors.New("not offered here")

// apiError is a failed call in AWS's own words. It wraps its class, if it has one.
type apiError struct {
	action, code, message string
	class                 error
}

func (e *apiError) Error() string {
	if e.code == "" {
		return graph.Clean(e.message)
	}
	return graph.Clean(strings.TrimSuffix(e.code+": "+e.message, ": "))
}

func (e *apiError) Unwrap() error { return e.class }

func classify(called operation, err error) error {
	var answer smithy.APIError
	if errors.As(err, &answer) {
		return answered(called, answer.ErrorCode(), answer.ErrorMessage())
	}
	e := &apiError{action: called.action, message: err.Error()}
	var wrapped *smithy.OperationError
	var transport *url.Error
	var lookup *net.DNSError
	if errors.As(err, &transport) {
		e.message = transport.Err.Error()
	} else if errors.As(err, &wrapped) {
		e.message = wrapped.Err.Error()
	}
	switch {
	case strings.Contains(err.Error(), "failed to refresh cached credentials"):
		e.class = graph.ErrExpired
	case errors.As(err, &lookup) && lookup.IsNotFound && !called.service.everywhere:
		e.class = errNotOffered
	}
	return e
}

// answered classes an error by its wire code. AWS's spelling varies, so case is ignored.
func answered(called operation, code, message string) error {
	e := &apiError{action: called.action, code: code, message: message}
	code, message = strings.ToLower(code), strings.ToLower(message)
	has := func(text string, parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	vague := has(code, "validationerror", "invalidchangebatch", "clientexception", "invalidparameter")
	switch {
	case has(code, "expiredtoken", "requestexpired", "tokenrefreshrequired"):
		e.class = graph.ErrExpired
	// An address that a service's interface holds is refused as if the credentials were at fault.
	case code == "authfailure" && strings.HasSuffix(called.name, "Address"):
		e.class = graph.ErrInUse
	case has(code, "accessdenied", "unauthorized", "authorizationerror", "forbidden", "authfailure"):
		e.class = graph.ErrDenied
	case has(code, "notfound", "nosuch", "notattached", "nonexistent", "doesnotexist", "servicenotactive"), code == "invalidtarget",
		code == "invalidamiid.unavailable", vague && has(message, "not found", "does not exist", "not part of auto scaling group"):
		e.class = graph.ErrGone
	case has(code, "dependencyviolation", "inuse", "conflict", "notempty", "clustercontains", "inprogress", "incorrectstate", "existingvpcendpoint"),
		strings.HasPrefix(code, "invalid") && has(code, "state"), vague && has(message, "in use"):
		e.class = graph.ErrInUse
	case has(code, "optinrequired", "subscriptionrequired", "unknownoperation", "unsupportedoperation", "invalidaction"):
		e.class = errNotOffered
	}
	return e
}

// gapFor describes a failed listing.
func gapFor(s *site, kind string, err error) graph.Gap {
	gap := graph.Gap{Account: s.ID, Region: s.region, Kind: kind, Error: err.Error(), Denied: errors.Is(err, graph.ErrDenied)}
	var failure *apiError
	if errors.As(err, &failure) {
		gap.Action, gap.Error = failure.action, withAction(err)
	}
	return gap
}

// withAction says which IAM action failed, or is missing.
func withAction(err error) string {
	var failure *apiError
	switch {
	case !errors.As(err, &failure):
		return err.Error()
	case errors.Is(err, graph.ErrDenied):
		return "the IAM action " + failure.action + " is missing (" + failure.code + ")"
	}
	return failure.action + " failed: " + err.Error()
}
