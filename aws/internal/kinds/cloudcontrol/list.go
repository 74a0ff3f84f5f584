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
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// Wanted says what to list in one region, or in the region Global.
type Wanted struct {
	Types []*cftypes.Type
	// Named has those of Types that the operator asked for by name. Only those show AWS's own defaults.
	Named []*cftypes.Type
	// Refs may be identifiers of a named type. They are read one by one if that type cannot be listed.
	Refs []string
}

// Listing is what List found.
type Listing struct {
	Rows   []Row
	Listed []string    // the types that were listed in full
	Blind  []graph.Gap // the others
}

// List lists some types of no kind. Its error means that the credentials have expired.
func List(a *kind.Asking, w Wanted) (Listing, error) {
	rd, found := &reader{Asking: a}, tracesIn(a.Inventory.Resources, a.Site)
	errs, refusal := make([]error, len(w.Types)), rd.probe(w.Types)
	all, _ := api.Gather(w.Types, func(t *cftypes.Type) (resources []resource, _ error) {
		i := slices.Index(w.Types, t)
		if errs[i] = refusal; refusal == nil || slices.Contains(w.Named, t) {
			resources, errs[i] = rd.listWanted(t, w, &found)
		}
		return resources, nil
	})
	listing := Listing{Rows: rd.rows(rd.withParents(all))}
	for i, t := range w.Types {
		switch err := errs[i]; {
		case errors.Is(err, graph.ErrExpired):
			return listing, err
		case err == nil, lacksType(err), isAbsent(err) && !slices.Contains(w.Named, t):
			listing.Listed = append(listing.Listed, t.Name)
		default:
			gap := a.Gap(t.Name, err)
			gap.Remedy = "unsnarl policy --service " + strings.ToLower(t.Service())
			listing.Blind = append(listing.Blind, gap)
		}
	}
	return listing, nil
}

// isAbsent reports whether an error says that the region or the account lacks a service, so that it has no resources.
func isAbsent(err error) bool {
	return errors.Is(err, api.ErrNotOffered) && !errors.Is(err, errUnlistable)
}

// lacksType is isAbsent for Cloud Control's own answer, which unlike a handler's words leaves no doubt.
func lacksType(err error) bool {
	answer, ok := errors.AsType[*api.Error](err)
	return ok && answer.Code == "TypeNotFoundException"
}

// listWanted returns a type's resources. With an error, they are those that a stack, a tag or the operator has named.
func (rd *reader) listWanted(t *cftypes.Type, w Wanted, found *traces) ([]resource, error) {
	named := slices.Contains(w.Named, t)
	ids, listErr := []string(nil), whyUnlistable(t)
	if listErr == nil {
		ids, listErr = rd.list(t)
		listErr = cmp.Or(rd.unlistedParent(t), listErr)
	}
	ids = val.Where(ids, func(id string) bool { return named || !awsDefault.MatchString(id) })
	resources, err := rd.load(t, ids)
	if listErr != nil && named {
		shown, _ := shownOf(t, found)
		resources = append(resources, rd.try(t, val.Union(shown, w.Refs)...)...)
	}
	resources = val.Where(resources, func(r resource) bool {
		if r.kind() != "" && named {
			err = fmt.Errorf("its resources have the kind %s, so ask with --kind", r.kind())
		}
		return r.kind() == "" && (named || !strings.HasPrefix(r.name(), "Managed-") || r.Service() != "CloudFront")
	})
	return resources, api.Worst(listErr, err)
}

// awsDefault matches the identifiers of what AWS puts in every account, such as Athena's work group "primary".
var awsDefault = regexp.MustCompile(`^([Dd]efault|primary|AwsDataCatalog|open-access)($|[.:])` +
	`|^(AWS-|AWS\.|CodeDeployDefault\.|AppConfig\.)|^rslvr-autodefined|[:/](Default|DefaultConfiguration/1/0+1)$`)

// unlistedParent fails if a type is listed under the resources of a kind, and the scan could not list that kind.
func (rd *reader) unlistedParent(t *cftypes.Type) error {
	for hops := 0; t != nil && hops < graph.MaxDepth; t, hops = cftypes.Named(t.Parent.Type), hops+1 {
		if t.Kind() != "" && rd.Failed(ref.Kind(t.Kind())) {
			return fmt.Errorf("it is listed under each %s, and those could not be listed", t.Kind())
		}
	}
	return nil
}

// kind returns the kind that covers the resource although none has its type, or "". Such a resource is never generic.
func (r resource) kind() string {
	if !r.hasOwnID() {
		return ""
	}
	return names.KindOf(cmp.Or(r.arn(), r.id))
}
