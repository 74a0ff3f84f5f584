package ecs

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// describeUpTo is the most task definitions that a scan describes in full, which takes about ten seconds. Every deployment leaves a
// revision behind, so an account can have tens of thousands.
const describeUpTo = 250

var (
	definitionARNs    = kind.List[string]((*ecs.Client).ListTaskDefinitions, &ecs.ListTaskDefinitionsInput{MaxResults: page})
	fewDefinitionARNs = kind.Few(describeUpTo, (*ecs.Client).ListTaskDefinitions, &ecs.ListTaskDefinitionsInput{MaxResults: page},
		func(out *ecs.ListTaskDefinitionsOutput) []string { return out.TaskDefinitionArns })
	families = kind.List[string]((*ecs.Client).ListTaskDefinitionFamilies,
		&ecs.ListTaskDefinitionFamiliesInput{Status: types.TaskDefinitionFamilyStatusActive, MaxResults: page})
	describeDefinition = api.For((*ecs.Client).DescribeTaskDefinition)
)

// revisionOf splits a definition's ARN into its family's ARN and its number.
func revisionOf(arn string) (family string, revision int) {
	number := val.Tail(arn, ":")
	revision, _ = strconv.Atoi(number) // AWS's ARNs always end in a number
	return strings.TrimSuffix(arn, ":"+number), revision
}

// listDefinitions lists task definitions. Beyond describeUpTo it describes only each family's newest, the running and the requested ones.
func listDefinitions(l *kind.Look) ([]definition, error) {
	source := definitionARNs
	if !needsEveryRevision(l) {
		source = fewDefinitionARNs
	}
	arns, listErr := kind.Fetch(l, source)
	if errors.Is(listErr, kind.ErrTooMany) {
		all, err := newestAndRunning(l, arns)
		if !errors.Is(err, graph.ErrDenied) {
			return all, cmp.Or(err, kind.ErrPartly)
		}
		arns, listErr = kind.Fetch(l, definitionARNs)
	}
	newest := map[string]int{}
	for _, arn := range arns {
		family, revision := revisionOf(arn)
		newest[family] = max(newest[family], revision)
	}
	few := len(arns) <= describeUpTo
	var running map[string]bool
	if !few {
		running = runningDefinitions(l)
	}
	var now, later []definition
	for _, arn := range arns {
		family, revision := revisionOf(arn)
		t := definition{TaskDefinition: types.TaskDefinition{TaskDefinitionArn: &arn}, Newest: revision == newest[family], Undescribed: true}
		if few || t.Newest || running[arn] || l.Focus.Wants(&graph.Resource{Key: graph.Key{ID: val.Tail(arn, "/")}, ARN: arn}) {
			now = append(now, t)
		} else {
			later = append(later, t)
		}
	}
	tagFromIndex(l, later)
	described, err := describeOrRecall(l, now)
	return append(described, later...), api.Worst(listErr, err)
}

// needsEveryRevision is false for a narrow look that is about no task definition, or about a few whose ARNs it has.
func needsEveryRevision(l *kind.Look) bool {
	if !l.Focus.MayBeAbout(ref.TaskDefinition) {
		return false
	}
	asked := len(askedFor(l))
	return asked == 0 || asked > describeUpTo || l.Focus.MayBeAbout(ref.Stack)
}

// askedFor returns the task definition ARNs in this account and region that a narrow look asks about.
func askedFor(l *kind.Look) []string {
	prefix := "arn:" + l.Account.Partition + ":ecs:" + l.Region + ":" + l.Account.ID + ":task-definition/"
	return val.Where(slices.Collect(maps.Keys(val.Of(l.Focus).IDs)), func(id string) bool {
		_, revision := revisionOf(id)
		return strings.HasPrefix(id, prefix) && revision > 0
	})
}

// newestAndRunning describes the same definitions as a scan would, without listing every revision. The other ARNs in firstPages are
// returned undescribed, to represent all the revisions that were skipped.
func newestAndRunning(l *kind.Look, firstPages []string) ([]definition, error) {
	names, err := kind.Fetch(l, families)
	if err != nil {
		return nil, err
	}
	named := func(name string, newest bool) definition {
		return definition{TaskDefinition: types.TaskDefinition{TaskDefinitionArn: &name}, Newest: newest, Undescribed: true}
	}
	all, newestErr := api.Gather(names, func(family string) ([]definition, error) { return describeNewest(l, named(family, true)) })
	known := val.Index(all, func(t definition) *string { return t.TaskDefinitionArn })
	needed := runningDefinitions(l)
	for _, arn := range askedFor(l) {
		needed[arn] = true
	}
	var older, unread []definition
	for _, arn := range val.Union(slices.Collect(maps.Keys(needed)), firstPages) {
		_, described := known[arn]
		switch {
		case described || arn == "":
		case needed[arn]:
			older = append(older, named(arn, false))
		default:
			unread = append(unread, named(arn, false))
		}
	}
	older, err = describeOrRecall(l, older)
	return slices.Concat(all, older, unread), api.Worst(newestErr, err)
}

// newestLasts is how long a family's newest revision is reused, so that the check before a delete does not describe every family again.
// A revision that is registered meanwhile is still read if something runs it.
const newestLasts = time.Minute

type newestRevision struct {
	found []definition
	until time.Time
}

func describeNewest(l *kind.Look, family definition) ([]definition, error) {
	key := "newest of " + *family.TaskDefinitionArn
	known, ok := l.Unchanging.Load(key)
	if ok && time.Now().Before(known.(newestRevision).until) && !l.Focus.MayBeAbout(ref.TaskDefinition) {
		return known.(newestRevision).found, nil
	}
	found, err := describeAll(l, []definition{family})
	if err == nil {
		l.Unchanging.Store(key, newestRevision{found, time.Now().Add(newestLasts)})
	}
	return found, err
}

// runningDefinitions ignores a failed listing of services or tasks: their kind reports it, and their definitions stay undescribed.
func runningDefinitions(l *kind.Look) map[string]bool {
	running := map[string]bool{}
	allServices, _ := kind.Fetch(l, services)
	for _, arn := range val.Flat(allServices, service.definitions) {
		running[arn] = true
	}
	allTasks, _ := kind.Fetch(l, tasks)
	for _, t := range allTasks {
		running[val.Str(t.TaskDefinitionArn)] = true
	}
	return running
}

// tagFromIndex gives undescribed definitions their tags from the tagging API, so that a selection by tag finds them.
func tagFromIndex(l *kind.Look, all []definition) {
	if len(all) == 0 {
		return
	}
	index, err := kind.TagIndex(l)
	for i, t := range all {
		all[i].Tags = kind.TagList(index[*t.TaskDefinitionArn], func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		if err != nil {
			all[i].tagsUnread = api.WithAction(err)
		}
	}
}

// describeOrRecall reuses earlier descriptions if a look needs only the links. Only a revision's tags and status can change.
func describeOrRecall(l *kind.Look, all []definition) ([]definition, error) {
	if l.Focus.MayBeAbout(ref.TaskDefinition) {
		return describeAll(l, all)
	}
	return api.Gather(all, func(t definition) ([]definition, error) {
		known, ok := l.Unchanging.Load(*t.TaskDefinitionArn)
		if !ok {
			return describeAll(l, []definition{t})
		}
		recalled := known.(definition)
		recalled.Newest = t.Newest
		return []definition{recalled}, nil
	})
}

func describeAll(l *kind.Look, all []definition) ([]definition, error) {
	return api.Gather(all, func(was definition) ([]definition, error) {
		out, err := api.Call(l.Ctx, l.Site, (*ecs.Client).DescribeTaskDefinition, &ecs.DescribeTaskDefinitionInput{
			TaskDefinition: was.TaskDefinitionArn, Include: []types.TaskDefinitionField{types.TaskDefinitionFieldTags},
		})
		if err != nil {
			return nil, api.UnlessGone(err)
		}
		t := definition{TaskDefinition: val.Of(out.TaskDefinition), Tags: out.Tags, Newest: was.Newest}
		t.setLogsAside()
		l.Unchanging.Store(val.Str(t.TaskDefinitionArn), t)
		return []definition{t}, nil
	})
}
