package cloudcontrol

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// DeleteCalls lists Cloud Control's calls that a delete makes. The type's handler also needs the rights to its own service.
func DeleteCalls() []api.Operation {
	return []api.Operation{DeleteResource.Operation, getStatus.Operation}
}

var request = kind.Wait{For: "Cloud Control's request to end", Patience: 2 * time.Hour}

// Delete asks Cloud Control to delete a generic resource, and follows the request to its end.
// The SDK gives all tries of the call one client token, so a lost reply makes no second request.
func Delete(j *kind.Job) error {
	r, t := j.Resource, typeOf(j.Resource.Type)
	switch {
	case t == nil:
		return fmt.Errorf("%q is not deleted through Cloud Control", r.Type)
	case WhyNeverDeleted(t) != "":
		return errors.New(WhyNeverDeleted(t))
	}
	out, err := api.Call(j.Ctx, j.Site, (*cloudcontrol.Client).DeleteResource, deletion(r))
	if err != nil {
		return err
	}
	event, first := val.Of(out.ProgressEvent), true
	token := event.RequestToken
	// A request cannot be taken back, so a run that is told to stop still waits for it.
	waiting := *j
	waiting.Stopping = nil
	return request.Until(&waiting, func() (bool, error) {
		if !first {
			now, err := api.Call(j.Ctx, j.Site, (*cloudcontrol.Client).GetResourceRequestStatus,
				&cloudcontrol.GetResourceRequestStatusInput{RequestToken: token})
			if err != nil {
				return hasGone(j, err)
			}
			event = val.Of(now.ProgressEvent)
		}
		first = false
		return outcome(event)
	})
}

func deletion(r *graph.Resource) *cloudcontrol.DeleteResourceInput {
	return &cloudcontrol.DeleteResourceInput{TypeName: &r.Type, Identifier: &r.Identifier}
}

// quotedModel matches the properties that a handler's message may quote. They may hold secrets.
var quotedModel = regexp.MustCompile(`\{.*[:=].*\}`)

// outcome reports whether a request has ended. Its error has no class, since a run would answer "in use" with a new request.
func outcome(event types.ProgressEvent) (ended bool, err error) {
	switch event.OperationStatus {
	case types.OperationStatusSuccess:
		return true, nil
	case types.OperationStatusCancelComplete:
		return true, errors.New("somebody cancelled Cloud Control's request")
	case types.OperationStatusFailed:
		if event.ErrorCode == types.HandlerErrorCodeNotFound {
			return true, graph.ErrGone
		}
		said := text.Clean(text.WithoutURLSecrets(cmp.Or(val.Str(event.StatusMessage), "it gave no reason")))
		said = quotedModel.ReplaceAllString(said, "{…}")
		return true, fmt.Errorf("AWS could not delete it (%s): %s", text.Clean(string(event.ErrorCode)), said)
	}
	return false, nil
}

// hasGone looks at the resource itself, when the status of its request could not be read.
func hasGone(j *kind.Job, unread error) (bool, error) {
	_, err := api.Call(j.Ctx, j.Site, (*cloudcontrol.Client).GetResource,
		&cloudcontrol.GetResourceInput{TypeName: &j.Resource.Type, Identifier: &j.Resource.Identifier})
	switch {
	case errors.Is(err, graph.ErrGone):
		return true, nil
	case errors.Is(unread, graph.ErrDenied), errors.Is(unread, graph.ErrExpired), errors.Is(unread, graph.ErrGone):
		return false, fmt.Errorf("AWS took the request, and may yet delete it, but its end was not seen: %s", api.WithAction(unread))
	}
	return false, nil
}

// Script returns the AWS CLI commands of Delete. They end the script if the request fails.
func Script(r *graph.Resource) []kind.Command {
	status := `aws cloudcontrol get-resource-request-status --request-token "$request"` + kind.Command(kind.RegionMark)
	return []kind.Command{
		"request=$(" + kind.CLI(deletion(r)) + " --query ProgressEvent.RequestToken --output text)",
		"gone " + status + ` --query "[ProgressEvent][?contains(OperationStatus,'PROGRESS')||OperationStatus=='PENDING'].Operation"`,
		"ended=$(" + status + " --query 'ProgressEvent.[OperationStatus,ErrorCode,StatusMessage]' --output text)",
		`case $ended in SUCCESS* | FAILED?NotFound*) ;; *) printf '%s\n' "$ended" >&2; exit 1 ;; esac`,
	}
}
