package logs

import (
	"slices"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// namesPerCall is the most groups that DescribeLogGroups takes by name.
const namesPerCall = 50

func (g group) name() string { return val.Str(g.LogGroupName) }

func findGroups(l *kind.Look, known []group) ([]group, error) {
	return api.Gather(slices.Collect(slices.Chunk(known, namesPerCall)), func(some []group) ([]group, error) {
		found := map[string]group{}
		if len(some) > 1 {
			// A group counts as gone only if a call for it alone says so. This one saves those calls, so its failure loses nothing.
			in := &logs.DescribeLogGroupsInput{LogGroupIdentifiers: val.Map(some, group.name)}
			if out, err := api.Call(l.Ctx, l.Site, (*logs.Client).DescribeLogGroups, in); err == nil {
				found = val.Index(groupsIn(out), func(g group) *string { return g.LogGroupName })
			}
		}
		return api.Gather(some, func(was group) ([]group, error) { return findGroup(l, was, found) })
	})
}

// findGroup returns a group as it is now, if it exists. It makes a call unless the group is among those already found.
func findGroup(l *kind.Look, was group, found map[string]group) ([]group, error) {
	now, exists := found[was.name()]
	if !exists {
		// Groups are sorted by name, so an exact match of the prefix is on the first page.
		in := &logs.DescribeLogGroupsInput{LogGroupNamePrefix: was.LogGroupName}
		out, err := api.Call(l.Ctx, l.Site, (*logs.Client).DescribeLogGroups, in)
		if err != nil {
			return nil, api.UnlessGone(err)
		}
		now, exists = val.Index(groupsIn(out), func(g group) *string { return g.LogGroupName })[was.name()]
	}
	// A poll does not ask for streams, so an empty group would seem to have gained data.
	now.StreamsRead, now.HasStreams = was.StreamsRead, was.HasStreams
	return val.One(val.When(exists, now)), nil
}
