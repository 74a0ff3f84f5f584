package sim

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Zone makes a hosted zone: a private one, unless vpc is empty.
func (a *Account) Zone(name, vpc string, tags Tags) string {
	defer a.lock()()
	return a.addZone(name, a.must(vpc, kVPC), tags).id
}

func (a *Account) addZone(name string, vpc *resource, tags Tags) *resource {
	id := "Z0" + strings.ToUpper(a.hex(18))
	zone := a.add(&resource{kind: kZone, id: id, name: dnsName(name), arn: a.globalARN("route53", "", "hostedzone/"+id)}, tags, vpc)
	for _, apex := range []types.ResourceRecordSet{
		plainRecord(name, "NS", []string{"ns-1.awsdns-01.org."}),
		plainRecord(name, "SOA", []string{"ns-1.awsdns-01.org. awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400"}),
	} {
		r := a.addRecord(zone, apex)
		r.builtin, r.hidden = true, true
	}
	return zone
}

// Record adds a record with plain values to a zone.
func (a *Account) Record(zone, name, recordType string, values ...string) string {
	return a.RecordSet(zone, plainRecord(name, recordType, values))
}

// Alias adds an A record that points at a load balancer of any type.
func (a *Account) Alias(zone, name, balancer string) string {
	defer a.lock()()
	target := a.must(balancer, kBalancer, kClassic)
	return a.addRecord(a.must(zone, kZone), types.ResourceRecordSet{
		Name: &name, Type: types.RRTypeA, AliasTarget: &types.AliasTarget{DNSName: new(dnsName(target.address)),
			HostedZoneId: new(balancerZone(target))},
	}).id
}

// RecordSet adds any record, such as a weighted one, to a zone.
func (a *Account) RecordSet(zone string, set types.ResourceRecordSet) string {
	defer a.lock()()
	return a.addRecord(a.must(zone, kZone), set).id
}

// DNSName returns a load balancer's DNS name.
func (a *Account) DNSName(balancer string) string {
	defer a.lock()()
	return a.must(balancer, kBalancer, kClassic).address
}

func plainRecord(name, recordType string, values []string) types.ResourceRecordSet {
	return types.ResourceRecordSet{
		Name: &name, Type: types.RRType(recordType), TTL: new(int64(300)),
		ResourceRecords: each(values, func(value string) types.ResourceRecord { return types.ResourceRecord{Value: &value} }),
	}
}

func (a *Account) addRecord(zone *resource, set types.ResourceRecordSet) *resource {
	set.Name = new(dnsName(text(set.Name)))
	return a.add(&resource{kind: kRecord, id: recordID(zone, set), parent: zone, record: &set}, nil)
}

// dnsName spells a name as Route 53 returns it.
func dnsName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(name, ".")), "*", `\052`) + "."
}

func recordID(zone *resource, set types.ResourceRecordSet) string {
	name := strings.ReplaceAll(strings.TrimSuffix(text(set.Name), "."), `\052`, "*")
	return strings.TrimSuffix(strings.Join([]string{zone.id, name, string(set.Type), text(set.SetIdentifier)}, "/"), "/")
}

func (a *Account) serveZones() {
	serve(a, a.listZones)
	serve(a, a.getZone)
	serve(a, a.listZoneTags)
	serve(a, a.deleteZone)
	serve(a, a.listRecords)
	serve(a, a.changeRecords)
}

// zoneID drops the "/hostedzone/" that listings put before an id.
func zoneID(id *string) *string { return new(path.Base(text(id))) }

func (a *Account) hostedZone(r *resource) types.HostedZone {
	return types.HostedZone{
		Id: new("/hostedzone/" + r.id), Name: new(r.name), CallerReference: r.ref(),
		Config: &types.HostedZoneConfig{PrivateZone: r.one(kVPC) != nil}, ResourceRecordSetCount: new(int64(len(a.users(r, kRecord)))),
	}
}

func (a *Account) listZones(in *route53.ListHostedZonesInput) (*route53.ListHostedZonesOutput, error) {
	rows, next := a.page(a.all(kZone), in.Marker)
	return &route53.ListHostedZonesOutput{HostedZones: each(rows, a.hostedZone), NextMarker: next, IsTruncated: next != nil}, nil
}

func (a *Account) getZone(in *route53.GetHostedZoneInput) (*route53.GetHostedZoneOutput, error) {
	r, err := a.find(kZone, zoneID(in.Id))
	if err != nil {
		return nil, err
	}
	return &route53.GetHostedZoneOutput{HostedZone: new(a.hostedZone(r)), VPCs: each(r.many(kVPC), func(vpc *resource) types.VPC {
		return types.VPC{VPCId: vpc.ref(), VPCRegion: types.VPCRegion(a.opts.Region)}
	})}, nil
}

func (a *Account) listZoneTags(in *route53.ListTagsForResourcesInput) (*route53.ListTagsForResourcesOutput, error) {
	if len(in.ResourceIds) == 0 || len(in.ResourceIds) > 10 {
		return nil, refuse("InvalidInput", "ResourceIds must have between 1 and 10 members")
	}
	rows, err := a.findAll(kZone, in.ResourceIds)
	return &route53.ListTagsForResourcesOutput{ResourceTagSets: each(rows, func(r *resource) types.ResourceTagSet {
		return types.ResourceTagSet{
			ResourceId: r.ref(), ResourceType: types.TagResourceTypeHostedzone,
			Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} }),
		}
	})}, err
}

func (a *Account) changeInfo() *types.ChangeInfo {
	return &types.ChangeInfo{Id: new("/change/C" + strings.ToUpper(a.hex(13))), Status: types.ChangeStatusPending, SubmittedAt: new(a.now)}
}

func (a *Account) deleteZone(in *route53.DeleteHostedZoneInput) (*route53.DeleteHostedZoneOutput, error) {
	return &route53.DeleteHostedZoneOutput{ChangeInfo: a.changeInfo()}, a.destroy(kZone, zoneID(in.Id), func(r *resource) error {
		if slices.ContainsFunc(a.users(r, kRecord), func(record *resource) bool { return !record.builtin }) {
			return refuse("HostedZoneNotEmpty", "The specified hosted zone contains non-required resource record sets and so cannot be deleted.")
		}
		return nil
	})
}

// compareRecords orders by name with its labels reversed, then by type and set identifier.
func compareRecords(x, y types.ResourceRecordSet) int {
	reversed := func(name *string) []string {
		labels := strings.Split(text(name), ".")
		slices.Reverse(labels)
		return labels
	}
	return cmp.Or(slices.Compare(reversed(x.Name), reversed(y.Name)), cmp.Compare(x.Type, y.Type),
		cmp.Compare(text(x.SetIdentifier), text(y.SetIdentifier)))
}

func (a *Account) listRecords(in *route53.ListResourceRecordSetsInput) (*route53.ListResourceRecordSetsOutput, error) {
	zone, err := a.find(kZone, zoneID(in.HostedZoneId))
	if err != nil {
		return nil, err
	}
	sets := each(a.users(zone, kRecord), func(r *resource) types.ResourceRecordSet { return *r.record })
	slices.SortFunc(sets, compareRecords)
	if in.StartRecordName != nil {
		start := types.ResourceRecordSet{Name: new(dnsName(*in.StartRecordName)), Type: in.StartRecordType,
			SetIdentifier: in.StartRecordIdentifier}
		sets = where(sets, func(set types.ResourceRecordSet) bool { return compareRecords(set, start) >= 0 })
	}
	size := a.opts.PageSize
	if in.MaxItems != nil {
		size = max(1, min(size, int(*in.MaxItems)))
	}
	out := &route53.ListResourceRecordSetsOutput{ResourceRecordSets: sets, MaxItems: new(int32(size))}
	if len(sets) > size {
		next := sets[size]
		out.ResourceRecordSets, out.IsTruncated = sets[:size], true
		out.NextRecordName, out.NextRecordType, out.NextRecordIdentifier = next.Name, next.Type, next.SetIdentifier
	}
	return out, nil
}

// changeRecords applies all of a batch or none of it.
func (a *Account) changeRecords(in *route53.ChangeResourceRecordSetsInput) (*route53.ChangeResourceRecordSetsOutput, error) {
	return &route53.ChangeResourceRecordSetsOutput{ChangeInfo: a.changeInfo()}, a.change(kZone, zoneID(in.HostedZoneId),
		func(zone *resource) error {
			var doomed []*resource
			values := 0
			for _, change := range in.ChangeBatch.Changes {
				set := *change.ResourceRecordSet
				values += len(set.ResourceRecords)
				set.Name = new(dnsName(text(set.Name)))
				r := a.byKey[key{kRecord, recordID(zone, set)}]
				const tried = "[Tried to delete resource record set [name='%s', type='%s'] but %s]"
				switch {
				case change.Action == types.ChangeActionCreate && len(in.ChangeBatch.Changes) == 1:
					return a.createRecord(zone, set)
				case change.Action != types.ChangeActionDelete:
					return refuse("InvalidInput", "The simulated account only deletes records, or creates one at a time.")
				case values > 1000:
					return refuse("InvalidChangeBatch", "[Number of records limit of 1000 exceeded.]")
				case !r.live():
					return refuse("InvalidChangeBatch", tried, *set.Name, set.Type, "it was not found").asMissing()
				case r.builtin:
					return refuse("InvalidChangeBatch", "[A HostedZone must contain an %s record for the zone itself]", set.Type)
				case !reflect.DeepEqual(set, *r.record):
					return refuse("InvalidChangeBatch", tried, *set.Name, set.Type, "the values provided do not match the current values")
				}
				doomed = append(doomed, r)
			}
			for _, r := range doomed {
				a.view.touched = r
				a.remove(r)
			}
			return nil
		})
}
