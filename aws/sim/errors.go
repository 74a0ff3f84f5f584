package sim

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// refusal is an error reply from AWS.
type refusal struct {
	code, message string
	status        int
	missing       bool // the resource does not exist
}

func (r *refusal) Error() string { return r.code + ": " + r.message }

// Refuse returns the error with which a [Handle] function answers as AWS would, given the wire code.
func Refuse(code, message string) error { return refuse(code, "%s", message) }

func refuse(code, format string, args ...any) *refusal {
	r := &refusal{code: code, message: fmt.Sprintf(format, args...), status: http.StatusBadRequest}
	switch {
	case strings.HasPrefix(code, "NoSuch"):
		r.status, r.missing = http.StatusNotFound, true
	case strings.Contains(code, "NotFound"):
		r.missing = true
	case code == "DeleteConflict", code == "BucketNotEmpty":
		r.status = http.StatusConflict
	}
	return r
}

func (r *refusal) withStatus(status int) *refusal {
	r.status = status
	return r
}

func (r *refusal) asMissing() *refusal {
	r.missing = true
	return r
}

func notFound(k kind, id string) error {
	switch k {
	case kTask:
		return refuse(kinds[k].missing, "The referenced task was not found.").asMissing()
	case kTaskDefinition:
		return refuse(kinds[k].missing, "Unable to describe task definition.").asMissing()
	}
	return refuse(kinds[k].missing, "The %s '%s' does not exist", k, id).asMissing()
}

func isMissing(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.missing
}

// ignoreMissing drops a not-found error, for the deletes that succeed when there is nothing to delete.
func ignoreMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

func hasDependencies(what string, r *resource) error {
	return refuse("DependencyViolation", "The %s '%s' has dependencies and cannot be deleted.", what, r.id)
}

// onTheWire wraps a refusal as the SDK's deserializers do, so that the retryer sees both code and status.
func onTheWire(err error, serial int) error {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return err
	}
	fault := smithy.FaultClient
	if r.status >= http.StatusInternalServerError {
		fault = smithy.FaultServer
	}
	return &awshttp.ResponseError{
		RequestID: fmt.Sprintf("5f0c2d1e-7a3b-4c69-8d42-%012x", serial),
		ResponseError: &smithyhttp.ResponseError{
			Response: response(r.status),
			Err:      &smithy.GenericAPIError{Code: r.code, Message: r.message, Fault: fault},
		},
	}
}

func response(status int) *smithyhttp.Response {
	return &smithyhttp.Response{Response: &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}}
}
