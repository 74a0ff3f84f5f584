package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

// GenericDeletion is how long a request to Cloud Control takes, before Options.Pace is applied.
const GenericDeletion = 20 * time.Second

// Properties are those of a resource in Cloud Control, as free JSON.
type Properties = map[string]any

// generic is a resource that only Cloud Control shows.
type generic struct {
	region, typeName, identifier string
	properties                   Properties
	refusal                      string // why a request to delete it fails
	gone                         bool
}

// registry is Cloud Control's part of the account.
type registry struct {
	all      []*generic
	requests map[string]*types.ProgressEvent // by request token, which is the client's token too
}

// Generic makes or replaces a resource that only Cloud Control shows, and returns its identifier. An empty region is the account's.
// [Account.Unmodelled] makes the tagging API list it too.
func (a *Account) Generic(region, typeName, identifier string, properties Properties) string {
	defer a.lock()()
	if region == "" {
		region = a.opts.Region
	}
	if g := a.registry.find(region, typeName, identifier); g != nil {
		g.properties = maps.Clone(properties)
	} else {
		g = &generic{region: region, typeName: typeName, identifier: identifier, properties: maps.Clone(properties)}
		a.registry.all = append(a.registry.all, g)
	}
	return identifier
}

// FailGenericDelete makes each request to delete a generic resource fail with a message, some time after it was accepted.
func (a *Account) FailGenericDelete(identifier, message string) {
	defer a.lock()()
	for _, g := range a.registry.all {
		if g.identifier == identifier {
			g.refusal = message
		}
	}
}

// HasGeneric reports whether a generic resource still exists.
func (a *Account) HasGeneric(identifier string) bool {
	defer a.lock()()
	return slices.ContainsFunc(a.registry.all, func(g *generic) bool { return g.identifier == identifier && !g.gone })
}

// GenericRequests counts the requests that Cloud Control has accepted.
func (a *Account) GenericRequests() int {
	defer a.lock()()
	return len(a.registry.requests)
}

func (r *registry) find(region, typeName, identifier string) *generic {
	for _, g := range r.all {
		if !g.gone && g.region == region && g.typeName == typeName && g.identifier == identifier {
			return g
		}
	}
	return nil
}

func (a *Account) serveCloudControl() {
	a.registry.requests = map[string]*types.ProgressEvent{}
	serve(a, a.listGeneric)
	serve(a, a.getGeneric)
	serve(a, a.deleteGeneric)
	serve(a, func(in *cloudcontrol.GetResourceRequestStatusInput) (*cloudcontrol.GetResourceRequestStatusOutput, error) {
		event := a.registry.requests[text(in.RequestToken)]
		if event == nil {
			return nil, Refuse("RequestTokenNotFoundException", "There is no request with that token.")
		}
		return &cloudcontrol.GetResourceRequestStatusOutput{ProgressEvent: new(*event)}, nil
	})
}

// listGeneric gives only identifiers, as many of AWS's handlers do.
func (a *Account) listGeneric(in *cloudcontrol.ListResourcesInput) (*cloudcontrol.ListResourcesOutput, error) {
	var model map[string]string
	if in.ResourceModel != nil && json.Unmarshal([]byte(*in.ResourceModel), &model) != nil {
		return nil, Refuse("InvalidRequestException", "The model is not JSON.")
	}
	out := &cloudcontrol.ListResourcesOutput{TypeName: in.TypeName}
	first, _ := strconv.Atoi(text(in.NextToken))
	for i, g := range a.registry.all {
		fits := i >= first && !g.gone && g.region == a.view.region && g.typeName == text(in.TypeName)
		for property, value := range model {
			fits = fits && g.properties[property] == value
		}
		if fits && len(out.ResourceDescriptions) == a.opts.PageSize {
			out.NextToken = new(strconv.Itoa(i))
			break
		}
		if fits {
			out.ResourceDescriptions = append(out.ResourceDescriptions, types.ResourceDescription{Identifier: new(g.identifier)})
		}
	}
	return out, nil
}

func (a *Account) getGeneric(in *cloudcontrol.GetResourceInput) (*cloudcontrol.GetResourceOutput, error) {
	g := a.registry.find(a.view.region, text(in.TypeName), text(in.Identifier))
	if g == nil {
		return nil, Refuse("ResourceNotFoundException", fmt.Sprintf("%s %s was not found.", text(in.TypeName), text(in.Identifier)))
	}
	properties, err := json.Marshal(g.properties)
	return &cloudcontrol.GetResourceOutput{TypeName: in.TypeName,
		ResourceDescription: &types.ResourceDescription{Identifier: in.Identifier, Properties: new(string(properties))}}, err
}

// deleteGeneric accepts any request. Whatever is wrong with it shows only in its status, later.
func (a *Account) deleteGeneric(in *cloudcontrol.DeleteResourceInput) (*cloudcontrol.DeleteResourceOutput, error) {
	token := text(in.ClientToken)
	if token == "" {
		token = a.uuid()
	}
	event := a.registry.requests[token]
	if event == nil {
		event = &types.ProgressEvent{TypeName: in.TypeName, Identifier: in.Identifier, RequestToken: &token,
			Operation: types.OperationDelete, OperationStatus: types.OperationStatusInProgress}
		a.registry.requests[token] = event
		region := a.view.region
		a.after(GenericDeletion, func() { a.endRequest(region, event) })
	}
	return &cloudcontrol.DeleteResourceOutput{ProgressEvent: new(*event)}, nil
}

func (a *Account) endRequest(region string, event *types.ProgressEvent) {
	g := a.registry.find(region, text(event.TypeName), text(event.Identifier))
	event.OperationStatus = types.OperationStatusFailed
	isChild := func(other *generic) bool { return !other.gone && strings.HasSuffix(other.identifier, "|"+g.identifier) }
	switch {
	case g == nil:
		event.ErrorCode = types.HandlerErrorCodeNotFound
	case g.refusal != "":
		event.ErrorCode, event.StatusMessage = types.HandlerErrorCodeResourceConflict, new(g.refusal)
	case slices.ContainsFunc(a.registry.all, isChild):
		event.ErrorCode, event.StatusMessage = types.HandlerErrorCodeResourceConflict, new("It still has a child.")
	default:
		g.gone, event.OperationStatus = true, types.OperationStatusSuccess
		if arn, _ := g.properties["Arn"].(string); a.byKey[key{kUnmodelled, arn}] != nil {
			a.remove(a.byKey[key{kUnmodelled, arn}])
		}
	}
}
