package aws

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/graph"
)

type hostedZone struct {
	types.HostedZone
	VPCs []types.VPC
}

func (z hostedZone) ofCloudMap() bool {
	return strings.HasPrefix(str(val(z.LinkedService).ServicePrincipal), "servicediscovery.")
}

var hostedZones = listBy((*route53.Client).ListHostedZones, &route53.ListHostedZonesInput{}, func(out *route53.ListHostedZonesOutput) []hostedZone {
	return mapped(out.HostedZones, func(z types.HostedZone) hostedZone {
		z.Id = new(tail(str(z.Id), "/"))
		return hostedZone{HostedZone: z}
	})
})

var _ = register(kind[hostedZone]{
	Kind:   graph.Kind{Name: "hosted-zone", Noun: "hosted zone", Global: true, Container: true, Touches: words("vpc")},
	Within: words("cloud-map-namespace"),
	List:   hostedZones,
	Tags: tagsInBatches(10, (*route53.Client).ListTagsForResources,
		func(ids []string) *route53.ListTagsForResourcesInput {
			return &route53.ListTagsForResourcesInput{ResourceType: types.TagResourceTypeHostedzone, ResourceIds: ids}
		},
		func(out *route53.ListTagsForResourcesOutput) []types.ResourceTagSet { return out.ResourceTagSets },
		func(t types.ResourceTagSet) *string { return new(tail(str(t.ResourceId), "/")) }),
	Details: details(get((*route53.Client).GetHostedZone,
		func(z hostedZone) *route53.GetHostedZoneInput {
			return when(val(z.Config).PrivateZone, route53.GetHostedZoneInput{Id: z.Id})
		},
		func(z *hostedZone, out *route53.GetHostedZoneOutput) { z.VPCs = out.VPCs })),
	Describe: func(d *draft, z hostedZone) {
		d.ID, d.Name, d.Monthly = str(z.Id), dnsName(z.Name), priceHostedZone
		d.ARN = "arn:" + d.site.Partition + ":route53:::hostedzone/" + d.ID
		for _, vpc := range z.VPCs {
			d.uses("vpc", "{a} answers in {b}", "VPCs", str(vpc.VPCId)).in(string(vpc.VPCRegion))
		}
		if service := val(z.LinkedService); z.ofCloudMap() {
			d.goesWith("cloud-map-namespace", 0, "LinkedService", str(service.Description))
		} else if z.LinkedService != nil {
			d.heldBy(str(service.ServicePrincipal), "service", "it was made by "+str(service.ServicePrincipal)+"; remove it there")
		}
	},
	Delete: writes(do((*route53.Client).DeleteHostedZone, func(z hostedZone) *route53.DeleteHostedZoneInput { return &route53.DeleteHostedZoneInput{Id: z.Id} })),
})

// dnsName spells a name as people do: Route 53 escapes the star and ends with a dot.
func dnsName(name *string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(str(name), ".")), `\052`, "*")
}

type record struct {
	types.ResourceRecordSet
	ZoneId, ZoneName *string
}

func recordsIn(id, name *string, out *route53.ListResourceRecordSetsOutput) []record {
	return mapped(out.ResourceRecordSets, func(r types.ResourceRecordSet) record { return record{r, id, name} })
}

var balancerHost = regexp.MustCompile(`\.(?:([a-z0-9-]+)\.elb|elb\.([a-z0-9-]+))\.amazonaws\.com(?:\.cn)?$`)

var _ = register(kind[record]{
	Kind: graph.Kind{Name: "dns-record", Noun: "record", Global: true, Pointer: true,
		Touches: words("hosted-zone load-balancer classic-load-balancer elastic-ip api-domain")},
	Within: words("hosted-zone load-balancer classic-load-balancer elastic-ip"),
	List: each(hostedZones, (*route53.Client).ListResourceRecordSets,
		func(z hostedZone) *route53.ListResourceRecordSetsInput {
			// Cloud Map's records stand for its instances, and only it may change them.
			return when(!z.ofCloudMap(), route53.ListResourceRecordSetsInput{HostedZoneId: z.Id})
		},
		func(z hostedZone, out *route53.ListResourceRecordSetsOutput) []record {
			return recordsIn(z.Id, z.Name, out)
		}),
	Find: askOnce((*route53.Client).ListResourceRecordSets,
		func(r record) *route53.ListResourceRecordSetsInput {
			return &route53.ListResourceRecordSetsInput{HostedZoneId: r.ZoneId, StartRecordName: r.Name, StartRecordType: r.Type, StartRecordIdentifier: r.SetIdentifier}
		},
		func(r record, out *route53.ListResourceRecordSetsOutput) []record {
			return recordsIn(r.ZoneId, r.ZoneName, out)
		}),
	Describe: func(d *draft, r record) {
		name := dnsName(r.Name)
		d.ID, d.Name = strings.TrimSuffix(str(r.ZoneId)+"/"+name+"/"+string(r.Type)+"/"+str(r.SetIdentifier), "/"), name+" "+string(r.Type)+" in "+dnsName(r.ZoneName)
		d.gone = name == dnsName(r.ZoneName) && (r.Type == types.RRTypeNs || r.Type == types.RRTypeSoa) // these are the zone itself
		d.alias(name)
		d.partOf("hosted-zone", "HostedZoneId", str(r.ZoneId))
		d.blocks("hosted-zone", "{a} is in {b}", "ResourceRecordSets", str(r.ZoneId)).code("HostedZoneNotEmpty")
		targets := mapped(r.ResourceRecords, func(v types.ResourceRecord) string { return dnsName(v.Value) })
		if r.AliasTarget != nil {
			targets = append(targets, strings.TrimPrefix(dnsName(r.AliasTarget.DNSName), "dualstack."))
		}
		d.Version = strings.Join(union(targets, nil), " ")
		for _, target := range targets {
			d.pointsAt(r.Type, target)
		}
	},
	// A delete must repeat every current value.
	Delete: writes(do((*route53.Client).ChangeResourceRecordSets, func(r record) *route53.ChangeResourceRecordSetsInput {
		return &route53.ChangeResourceRecordSetsInput{HostedZoneId: r.ZoneId,
			ChangeBatch: &types.ChangeBatch{Changes: []types.Change{{Action: types.ChangeActionDelete, ResourceRecordSet: &r.ResourceRecordSet}}}}
	})),
})

func (d *draft) pointsAt(recordType types.RRType, target string) {
	const why = "{a} points at {b}"
	host := balancerHost.FindStringSubmatch(target)
	switch {
	case host != nil:
		for _, kind := range words("load-balancer classic-load-balancer") {
			d.uses(kind, why, "AliasTarget", strings.TrimPrefix(target, "dualstack.")).in(cmp.Or(host[1], host[2])).with(func(l *graph.Link) {
				l.Dangling = "it points at a load balancer that this account no longer has, " + target
			})
		}
	case strings.Contains(target, ".execute-api."), strings.HasSuffix(target, ".cloudfront.net"):
		d.uses("api-domain", why, "AliasTarget", target)
	case recordType == types.RRTypeA:
		d.uses("elastic-ip", why, "ResourceRecords", target)
	}
}
