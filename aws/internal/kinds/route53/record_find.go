package route53

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// walkFrom is the number of records sought in one zone from which reading pages is cheaper than a call per record.
const walkFrom = 5

func findRecords(l *kind.Look, known []record) ([]record, error) {
	byZone := map[string][]record{}
	for _, r := range known {
		byZone[val.Str(r.ZoneId)] = append(byZone[val.Str(r.ZoneId)], r)
	}
	return api.Gather(slices.Collect(maps.Values(byZone)), func(some []record) ([]record, error) { return findInZone(l, some) })
}

// findInZone reads the page that starts at the first record sought, then the page of the first record not yet seen, and so on. The sort
// order only saves calls: a record counts as missing only if its own page, or the whole zone, lacks it.
func findInZone(l *kind.Look, open []record) ([]record, error) {
	slices.SortFunc(open, func(a, b record) int { return strings.Compare(a.listedAs(), b.listedAs()) })
	found := map[string]record{}
	isFound := func(r record) bool { return found[r.id()].Name != nil }
	for len(open) >= walkFrom {
		page, err := askFor(l, open[0])
		if err != nil {
			return nil, err
		}
		for _, r := range page {
			found[r.id()] = r
		}
		if !isFound(open[0]) {
			// Many of the records may be deleted, and each would cost a call, so try reading the whole zone.
			all, whole, err := walk(l, open[0], len(open))
			if whole || err != nil {
				return all, api.UnlessGone(err)
			}
			break
		}
		open = slices.DeleteFunc(open, isFound)
	}
	rest, err := api.Gather(open, func(r record) ([]record, error) { return askFor(l, r) })
	return slices.AppendSeq(rest, maps.Values(found)), err
}

// listedAs is what Route 53 sorts a zone by: the name with its labels reversed, and then the type.
func (r record) listedAs() string {
	labels := strings.Split(ref.DNSName(r.Name), ".")
	slices.Reverse(labels)
	return strings.Join(labels, ".") + ". " + string(r.Type) + " " + val.Str(r.SetIdentifier)
}

// walk reads the whole zone of a record, but stops after the given number of pages, when a call per record would be as quick.
func walk(l *kind.Look, r record, pages int) (all []record, whole bool, err error) {
	err = api.Pages(l.Ctx, l.Site, (*route53.Client).ListResourceRecordSets, &route53.ListResourceRecordSetsInput{HostedZoneId: r.ZoneId},
		func(out *route53.ListResourceRecordSetsOutput) bool {
			all, whole = append(all, recordsIn(r.ZoneId, r.ZoneName, out)...), !out.IsTruncated
			pages--
			return pages > 0
		})
	return all, whole, err
}

// askFor returns the page that starts with a record, or where it would be.
func askFor(l *kind.Look, r record) ([]record, error) {
	out, err := api.Call(l.Ctx, l.Site, (*route53.Client).ListResourceRecordSets, &route53.ListResourceRecordSetsInput{
		HostedZoneId: r.ZoneId, StartRecordName: r.Name, StartRecordType: r.Type, StartRecordIdentifier: r.SetIdentifier,
	})
	if err != nil {
		return nil, api.UnlessGone(err)
	}
	return recordsIn(r.ZoneId, r.ZoneName, out), nil
}

// recordsNamed finds the records that can point at the given buckets. S3 serves a bucket only under a host name equal to the bucket's name.
func recordsNamed(l *kind.Look, buckets []string) ([]record, error) {
	all, err := kind.Fetch(l, zones)
	var places []record
	for _, z := range val.Where(all, func(z zone) bool { return !z.ofCloudMap() }) {
		for _, name := range buckets {
			if strings.HasSuffix("."+name, "."+ref.DNSName(z.Name)) {
				places = append(places, record{types.ResourceRecordSet{Name: &name}, z.Id, z.Name})
			}
		}
	}
	found, askErr := api.Gather(places, func(r record) ([]record, error) { return askFor(l, r) })
	return found, api.Worst(err, askErr)
}
