package route53

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type record struct {
	types.ResourceRecordSet
	ZoneId, ZoneName *string
}

func recordsIn(id, name *string, out *route53.ListResourceRecordSetsOutput) []record {
	return val.Map(out.ResourceRecordSets, func(r types.ResourceRecordSet) record { return record{r, id, name} })
}

func (r record) zone() []string { return val.One(r.ZoneId) }

func (r record) id() string {
	return strings.TrimSuffix(val.Str(r.ZoneId)+"/"+ref.DNSName(r.Name)+"/"+string(r.Type)+"/"+val.Str(r.SetIdentifier), "/")
}

var _ = kind.Register(kind.Spec[record]{
	Kind: graph.Kind{Name: "dns-record", Noun: "record", Global: true, Pointer: true, Instant: true, KeepsID: true,
		Names: kind.Addresses},
	Known: kind.Known{Terraform: "aws_route53_record"},
	List: kind.Each(zones, (*route53.Client).ListResourceRecordSets,
		func(z zone) *route53.ListResourceRecordSetsInput {
			// Skip Cloud Map's zones: their records represent its instances, and only Cloud Map may change them.
			return val.When(!z.ofCloudMap(), route53.ListResourceRecordSetsInput{HostedZoneId: z.Id})
		},
		func(z zone, out *route53.ListResourceRecordSetsOutput) []record { return recordsIn(z.Id, z.Name, out) }),
	Find:     kind.FindWith(findRecords, api.For((*route53.Client).ListResourceRecordSets)).InPages(300),
	Holders:  kind.HoldersBy(ref.S3Bucket, recordsNamed),
	Tags:     kind.NoTags,
	Describe: describeRecord,
	Price:    kind.Free[record],
	Links: kind.All(
		kind.PartOf(ref.HostedZone, "HostedZoneId", record.zone),
		kind.Blocks(ref.HostedZone, "ResourceRecordSets", "{a} is in {b}", record.zone, kind.Code("HostedZoneNotEmpty")),
		kind.Uses(ref.HealthCheck, "HealthCheckId", "{a} is routed by {b}", func(r record) []string {
			return val.One(r.HealthCheckId)
		}, kind.SweepsB),
		pointsAt,
	),
	// Route 53 deletes a record only if the request repeats all its current values.
	Delete: kind.DoTogether(mostValues, (*route53.Client).ChangeResourceRecordSets, change(types.ChangeActionDelete),
		func(r record) string { return val.Str(r.ZoneId) }, addChange),
	Restore: kind.Restore[record]{Calls: kind.Do((*route53.Client).ChangeResourceRecordSets, change(types.ChangeActionCreate))},
})

func describeRecord(d *kind.Draft, r record) {
	name, zoneName := ref.DNSName(r.Name), ref.DNSName(r.ZoneName)
	d.ID = r.id()
	d.Import = strings.TrimSuffix(strings.Join([]string{val.Str(r.ZoneId), name, string(r.Type), val.Str(r.SetIdentifier)}, "_"), "_")
	d.Name = name + " " + string(r.Type) + " in " + zoneName
	d.Gone = name == zoneName && (r.Type == types.RRTypeNs || r.Type == types.RRTypeSoa) // the apex records count as the zone itself
	d.Version = strings.Join(val.Union(r.targets()), " ")
	d.Alias(name)
	if r.answersForAHost() {
		d.Alias(ref.RecordNamed(name))
	}
	if r.TrafficPolicyInstanceId != nil {
		instance := *r.TrafficPolicyInstanceId
		d.HeldBy(instance, "traffic-policy-instance",
			"traffic policy instance "+instance+" made it, and would go on being billed",
			kind.Run("delete that instead, with all its records", kind.CLI(&route53.DeleteTrafficPolicyInstanceInput{Id: &instance})))
	}
}

func (r record) answersForAHost() bool {
	return r.Type == types.RRTypeA || r.Type == types.RRTypeAaaa || r.Type == types.RRTypeCname
}

func (r record) targets() []string {
	targets := val.Map(r.ResourceRecords, func(v types.ResourceRecord) string { return ref.DNSName(v.Value) })
	if r.AliasTarget != nil {
		targets = append(targets, strings.TrimPrefix(ref.DNSName(r.AliasTarget.DNSName), "dualstack."))
	}
	return targets
}

func change(action types.ChangeAction) func(record) *route53.ChangeResourceRecordSetsInput {
	return func(r record) *route53.ChangeResourceRecordSetsInput {
		change := types.Change{Action: action, ResourceRecordSet: &r.ResourceRecordSet}
		return &route53.ChangeResourceRecordSetsInput{HostedZoneId: r.ZoneId, ChangeBatch: &types.ChangeBatch{Changes: []types.Change{change}}}
	}
}

// These are the most that one request may have, over all its changes.
const (
	mostValues     = 1000
	mostCharacters = 32_000
)

func addChange(first, other *route53.ChangeResourceRecordSetsInput) bool {
	both := slices.Concat(first.ChangeBatch.Changes, other.ChangeBatch.Changes)
	values, characters := 0, 0
	for _, c := range both {
		values += max(1, len(c.ResourceRecordSet.ResourceRecords))
		characters += len(val.Str(val.Of(c.ResourceRecordSet.AliasTarget).DNSName))
		for _, r := range c.ResourceRecordSet.ResourceRecords {
			characters += len(val.Str(r.Value))
		}
	}
	if values > mostValues || characters > mostCharacters {
		return false
	}
	first.ChangeBatch.Changes = both
	return true
}
