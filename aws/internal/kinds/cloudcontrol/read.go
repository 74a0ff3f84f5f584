package cloudcontrol

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// reader lists and reads resources in one region.
type reader struct {
	*kind.Asking
	refusal atomic.Pointer[error] // set once GetResource itself is denied

	once     sync.Once
	kindless []*graph.Resource // the inventory's; see rowOf
}

func (rd *reader) siteOf(t *cftypes.Type) *api.Site {
	if t.Global() {
		return rd.Account.Site(graph.Global)
	}
	return rd.Site
}

// listOnce makes one listing, with a parent's model or with none. Its error is Cloud Control's, as it came.
func (rd *reader) listOnce(t *cftypes.Type, model string) ([]string, error) {
	return kind.Remember(rd.Asking, "Cloud Control's list of "+t.Name+model, func() (ids []string, err error) {
		in := &cloudcontrol.ListResourcesInput{TypeName: &t.Name, ResourceModel: val.When(model != "", model)}
		listed := 0
		err = api.Pages(rd.Ctx, rd.siteOf(t), (*cloudcontrol.Client).ListResources, in, func(out *cloudcontrol.ListResourcesOutput) bool {
			for _, one := range out.ResourceDescriptions {
				if id := val.Str(one.Identifier); !rd.isAWSs(t, id) {
					ids = append(ids, id)
				}
			}
			listed += len(out.ResourceDescriptions)
			return listed <= kind.MostReads
		})
		if err == nil && listed > kind.MostReads {
			return nil, fmt.Errorf("there are over %d of %s: %w", kind.MostReads, t.Name, api.ErrLimit)
		}
		return ids, err
	})
}

// madeByAWS has, for a type, how the names begin of the many resources that AWS puts in an account.
var madeByAWS = map[string]string{"AWS::Config::ConfigRule": "securityhub-", "AWS::SSM::Document": "AWS"}

// isAWSs reports whether a listed resource is not the account's own, such as one of Image Builder's public components.
func (rd *reader) isAWSs(t *cftypes.Type, id string) bool {
	if fields := strings.SplitN(id, ":", 6); len(fields) == 6 && fields[0] == "arn" && len(t.Identifier) == 1 {
		return fields[4] != "" && fields[4] != rd.Account.ID
	}
	return madeByAWS[t.Name] != "" && strings.HasPrefix(id, madeByAWS[t.Name])
}

// list returns the identifiers of a type's resources, even with an error. That is api.ErrNotOffered if the type cannot be listed here.
func (rd *reader) list(t *cftypes.Type) ([]string, error) {
	if !t.Lists {
		return nil, errUnlistable
	}
	if t.Parent.Guessed {
		ids, err := rd.listOnce(t, "")
		if err = unwrapped(t, listResources, err); err == nil || errors.Is(err, graph.ErrDenied) {
			return ids, err
		}
	}
	models, parentErr := rd.modelsFor(t)
	ids, err := kind.ReadEach(rd.Asking, models, func(model string) ([]string, error) {
		ids, err := rd.listOnce(t, model)
		return ids, unwrapped(t, listResources, err)
	})
	return val.Union(ids), api.Worst(err, parentErr)
}

// modelsFor returns what each listing of a type must be given: one model for each parent, or one that is empty.
func (rd *reader) modelsFor(t *cftypes.Type) ([]string, error) {
	parent := cftypes.Named(t.Parent.Type)
	switch {
	case parent == nil:
		return []string{""}, nil
	case parent.Kind() != "" && len(t.Parent.Model) == 1:
		living := val.Where(glanceAt(rd.Asking, ref.Kind(parent.Kind())), func(r *graph.Resource) bool { return !r.Deleting })
		return val.Map(living, func(r *graph.Resource) string {
			return modelOf(t, func(property string) string { return valueOf(r, property) })
		}), nil
	}
	ids, listErr := rd.list(parent)
	models, err := kind.ReadEach(rd.Asking, ids, func(id string) (_ []string, err error) {
		r := resource{Type: parent, id: id}
		if slices.ContainsFunc(t.Parent.Model, func(c cftypes.Copy) bool { return r.value(c.From) == "" }) {
			r, err = rd.get(parent, id)
		}
		return val.One(val.When(err == nil, modelOf(t, r.value))), err
	})
	return models, api.Worst(listErr, err)
}

func modelOf(t *cftypes.Type, parents func(property string) string) string {
	model := map[string]string{}
	for _, c := range t.Parent.Model {
		model[c.To] = parents(c.From)
	}
	encoded, _ := json.Marshal(model) // it holds only strings
	return string(encoded)
}

// valueOf returns a scanned resource's ARN, name or id, whichever a property such as ClusterName asks for.
func valueOf(r *graph.Resource, property string) string {
	switch property = strings.ToLower(property); {
	case strings.HasSuffix(property, "arn"):
		return r.ARN
	case strings.HasSuffix(property, "name"):
		return r.Name
	}
	return r.ID
}

// get reads one resource, since a listing promises only identifiers.
func (rd *reader) get(t *cftypes.Type, id string) (resource, error) {
	if refusal := rd.refusal.Load(); refusal != nil {
		return resource{}, *refusal
	}
	r, err := kind.Remember(rd.Asking, "Cloud Control's "+t.Name+" "+id, func() (resource, error) {
		in := &cloudcontrol.GetResourceInput{TypeName: &t.Name, Identifier: &id}
		out, err := api.Call(rd.Ctx, rd.siteOf(t), (*cloudcontrol.Client).GetResource, in)
		if err != nil {
			return resource{}, unwrapped(t, getResource, err)
		}
		return parseResource(t, id, val.Str(val.Of(out.ResourceDescription).Properties))
	})
	if deniesItself(err, getResource) {
		rd.refusal.Store(&err)
	}
	return r, err
}

// getAll reads some resources. One that is known to exist is not absent because Cloud Control cannot read its type.
func (rd *reader) getAll(t *cftypes.Type, ids []string) ([]resource, error) {
	return kind.ReadEach(rd.Asking, ids, func(id string) ([]resource, error) {
		r, err := rd.get(t, id)
		if errors.Is(err, api.ErrNotOffered) {
			err = fmt.Errorf("there is an %s, which Cloud Control cannot read here", t.Name)
		}
		return val.One(val.When(err == nil, r)), err
	})
}
