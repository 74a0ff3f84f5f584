package cloudcontrol

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// Row is a generic resource as it was read. Of its properties, Resource has only the name and the tags.
type Row struct {
	*graph.Resource
	read resource
}

// Texts returns the strings to search for the names of other resources.
func (row Row) Texts() []kind.Text { return row.read.texts("") }

// Is reports whether a resource of an inventory is the same one.
func (row Row) Is(other *graph.Resource) bool { return row.read.isRow(other, row.Key, row.ARN) }

// isRow reports whether a row stands for the resource, which is at a place and has an ARN or none.
func (r resource) isRow(row *graph.Resource, place graph.Key, arn string) bool {
	if row.Kind != graph.Unsupported || row.Account != place.Account || row.Type != "" && row.Type != r.Name {
		return false
	}
	sameID := row.Identifier == r.id || row.ID == graph.TypedID(r.Name, r.id)
	return arn != "" && row.ARN == arn || sameID && (row.Region == place.Region || r.Global())
}

// rowOf returns the inventory's row for a resource, or nil.
func (rd *reader) rowOf(r resource) *graph.Resource {
	rd.once.Do(func() {
		rd.kindless = val.Where(rd.Inventory.Resources, func(r *graph.Resource) bool { return r.Kind == graph.Unsupported })
	})
	place, arn := graph.Key{Account: rd.Account.ID, Region: rd.Region}, r.arn()
	if i := slices.IndexFunc(rd.kindless, func(row *graph.Resource) bool { return r.isRow(row, place, arn) }); i >= 0 {
		return rd.kindless[i]
	}
	return nil
}

// rows makes a row of each resource, with its tags from both sources.
func (rd *reader) rows(all []resource) []Row {
	if len(all) == 0 {
		return nil
	}
	index, err := rd.indexedTags(all)
	tagged := val.Where(slices.Sorted(maps.Keys(index)), func(arn string) bool { return names.KindOf(arn) == "" })
	return val.Map(all, func(r resource) Row {
		row := rd.describe(r, tagged)
		maps.Copy(row.Tags, index[row.ARN])
		for i := 0; row.ARN == "" && i < len(tagged); i++ {
			if r.isSpeltIn(tagged[i]) && len(typesOfARN(tagged[i])) != 1 { // it may be this resource, so its keep holds
				maps.Copy(row.Tags, keepsAmong(index[tagged[i]]))
			}
		}
		if err != nil && !errors.Is(err, api.ErrNotOffered) {
			row.TagsUnread = cmp.Or(row.TagsUnread, api.WithAction(err))
		}
		return Row{row, r}
	})
}

func keepsAmong(tags map[string]string) map[string]string {
	keeps := maps.Clone(tags)
	maps.DeleteFunc(keeps, func(key, _ string) bool { return !isKeep(key) })
	return keeps
}

// describe makes a resource's row. tagged has the ARNs that the tagging API lists.
func (rd *reader) describe(r resource, tagged []string) *graph.Resource {
	row := &graph.Resource{Type: r.Name, Identifier: r.id, ARN: r.arn(), Name: text.WithoutURLSecrets(r.name()), Aliases: []string{r.id},
		Key:     graph.Key{Account: rd.Account.ID, Region: rd.siteOf(r.Type).Region, Kind: graph.Unsupported, ID: graph.TypedID(r.Name, r.id)},
		Version: r.version(), Unpriced: true, Raw: []byte("{}"), LeftOut: "its properties: Cloud Control's replies may hold secrets"}
	if row.ARN == "" {
		row.ARN = r.arnAmong(tagged)
	}
	if row.ARN != "" {
		row.Console = kind.ConsoleURL(rd.Account.Partition, row.ARN)
	}
	if strings.Contains(row.ARN, r.id) {
		row.ID = row.ARN
	}
	if r.hasOwnID() && cftypes.IsGenerated(r.id) {
		row.Called = []string{r.id}
	}
	var err error
	if row.Tags, err = r.tags(); cmp.Or(r.unread, err) != nil {
		row.TagsUnread = api.WithAction(cmp.Or(r.unread, err))
	}
	if r.unlisted != nil {
		row.Unread = r.unlisted.Error()
	}
	row.Notes, row.Locked = r.notes, WhyNeverDeleted(r.Type)
	if arn, _ := names.ParseARN(row.ARN); arn.Account != "" && arn.Account != rd.Account.ID {
		row.Locked = "it belongs to account " + arn.Account
	}
	hold := func(reason, advice string) {
		row.Holders = append(row.Holders, graph.Holder{ID: row.ID, Kind: graph.Unsupported, Reason: reason, WayOut: graph.WayOut{Advice: advice}})
	}
	if property := protectionIn(r.properties); property != "" {
		hold("it has deletion protection ("+property+"), which unsnarl cannot lift for this type", "switch that off in "+r.Service())
	}
	if !r.Deletes {
		hold("Cloud Control cannot delete this type", "delete it through "+r.Service())
	}
	return row
}

var creationProperty = regexp.MustCompile(`^Creat(ed|ion|e)(At|On|Time|Date|DateTime|Timestamp)?$`)

// version is a digest of the resource's creation time, which tells it from a later one of the same name. It is "" if there is none.
func (r resource) version() string {
	for _, property := range slices.Sorted(maps.Keys(r.properties)) {
		if creationProperty.MatchString(property) {
			return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, r.properties[property])))
		}
	}
	return ""
}
