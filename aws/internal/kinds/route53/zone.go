package route53

import (
	"crypto/rand"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const (
	priceZone  = 0.50
	ownRecords = 2 // every zone has an NS and an SOA record
)

type zone struct {
	types.HostedZone
	VPCs          []types.VPC
	Delegation    *types.DelegationSet
	Signing       string   // the status of DNSSEC
	SigningKeys   []string // the KMS keys of its key-signing keys
	KeyNames      []string // the names of those key-signing keys
	ActiveKeys    []string
	Protected     []string // the name and type of each record that cannot be deleted
	QueryLogGroup *string  // the ARN of the group that its queries are logged to
}

func (z zone) id() string { return val.Str(z.Id) }

func (z zone) private() bool { return val.Of(z.Config).PrivateZone }

func (z zone) ofCloudMap() bool {
	return strings.HasPrefix(val.Str(val.Of(z.LinkedService).ServicePrincipal), "servicediscovery.")
}

func zoneOf(z types.HostedZone) zone {
	z.Id = new(val.Tail(val.Str(z.Id), "/"))
	return zone{HostedZone: z}
}

var zones = kind.ListBy((*route53.Client).ListHostedZones, &route53.ListHostedZonesInput{},
	func(out *route53.ListHostedZonesOutput) []zone { return val.Map(out.HostedZones, zoneOf) })

func zoneInput(z zone) *route53.GetHostedZoneInput { return &route53.GetHostedZoneInput{Id: z.Id} }

// privateZones reads each private zone's VPCs, which the listing leaves out.
var privateZones = kind.Each(zones, (*route53.Client).GetHostedZone,
	func(z zone) *route53.GetHostedZoneInput { return val.When(z.private(), *zoneInput(z)) },
	func(z zone, out *route53.GetHostedZoneOutput) []zone {
		z.VPCs = out.VPCs
		return []zone{z}
	})

var _ = kind.Register(kind.Spec[zone]{
	Kind: graph.Kind{Name: "hosted-zone", Noun: "hosted zone", Global: true, Container: true,
		// The record count may differ because records are separate resources. New name servers are announced in the review.
		Differs: []string{"CallerReference", "ResourceRecordSetCount"}},
	Known: kind.Known{ARNs: "route53:hostedzone", Terraform: "aws_route53_zone", Stack: "AWS::Route53::HostedZone", Words: "route53zone"},
	List: kind.Join(zones, privateZones, func(all, private []zone) []zone {
		byID := val.Index(private, func(z zone) *string { return z.Id })
		return val.Map(all, func(z zone) zone {
			z.VPCs = byID[val.Str(z.Id)].VPCs
			return z
		})
	}),
	Find: kind.Ask((*route53.Client).GetHostedZone, zoneInput, func(_ zone, out *route53.GetHostedZoneOutput) []zone {
		return val.Map(val.One(out.HostedZone), func(now types.HostedZone) zone {
			z := zoneOf(now)
			z.VPCs = out.VPCs
			return z
		})
	}),
	Names:   zones,
	Holders: kind.HoldersUnder[zone](zones, zone.id, nil, map[ref.Kind]kind.ParentsOf{ref.LogGroup: publicZones}),
	Tags:    tagsOf(types.TagResourceTypeHostedzone),
	Details: kind.Evidence("query logging", kind.IfAbout(ref.LogGroup, kind.NewDetail(findQueryLog, listQueryLogs)), ref.LogGroup),
	WhileFew: kind.Shows("signing keys", kind.Details(
		kind.Unlinked(kind.Get((*route53.Client).GetHostedZone,
			func(z zone) *route53.GetHostedZoneInput { return val.When(!z.private(), *zoneInput(z)) },
			func(z *zone, out *route53.GetHostedZoneOutput) { z.Delegation = out.DelegationSet })),
		kind.Get((*route53.Client).GetDNSSEC,
			func(z zone) *route53.GetDNSSECInput {
				return val.When(!z.private(), route53.GetDNSSECInput{HostedZoneId: z.Id})
			},
			func(z *zone, out *route53.GetDNSSECOutput) {
				z.Signing = val.Str(val.Of(out.Status).ServeSignature)
				z.SigningKeys = val.Map(out.KeySigningKeys, func(key types.KeySigningKey) string { return val.Str(key.KmsArn) })
				z.KeyNames, z.ActiveKeys = nil, nil
				for _, key := range out.KeySigningKeys {
					z.KeyNames = append(z.KeyNames, val.Str(key.Name))
					if val.Str(key.Status) != "INACTIVE" {
						z.ActiveKeys = append(z.ActiveKeys, val.Str(key.Name))
					}
				}
			})), ref.KMSKey),
	Late: kind.Get((*route53.Client).ListResourceRecordSetProtections,
		func(z zone) *route53.ListResourceRecordSetProtectionsInput {
			return &route53.ListResourceRecordSetProtectionsInput{HostedZoneId: z.Id}
		},
		func(z *zone, out *route53.ListResourceRecordSetProtectionsOutput) {
			for _, p := range out.ResourceRecordSetProtections {
				z.Protected = append(z.Protected, ref.DNSName(p.RecordName)+" "+string(p.RecordType))
			}
		}),
	Describe: describeZone,
	Price:    kind.Flat[zone](priceZone),
	Billed:   kind.Billed(kind.Fees("HostedZone"), kind.Traffic("*-Queries")),
	Links: kind.All(
		// Link here only if the zone has one VPC. With several, each VPC has an association resource that carries the link.
		kind.When(func(z zone) bool { return len(z.VPCs) == 1 }, kind.Within(func(z zone) []types.VPC { return z.VPCs },
			inItsRegion(kind.Uses(ref.VPC, "VPCs", "{a} answers in {b}", vpcID)))),
		kind.When(zone.ofCloudMap, kind.GoesWith(ref.CloudMapNamespace, "LinkedService", 0, func(z zone) []string {
			return val.Strs(z.LinkedService.Description)
		})),
		kind.Uses(ref.KMSKey, "KeySigningKeys", "{a} is signed with {b}", func(z zone) []string { return z.SigningKeys }),
		kind.Uses(ref.LogGroup, "QueryLoggingConfig", "{a} logs its queries to {b}", func(z zone) []string {
			return []string{strings.TrimSuffix(val.Str(z.QueryLogGroup), ":*")}
		}, kind.Dispensable),
	),
	Delete: kind.Do((*route53.Client).DeleteHostedZone, func(z zone) *route53.DeleteHostedZoneInput {
		return &route53.DeleteHostedZoneInput{Id: z.Id}
	}),
	Restore: kind.Restore[zone]{Needs: kind.Minor("any logging of its queries", readQueryLog), Calls: kind.Writes(
		kind.Make((*route53.Client).CreateHostedZone, createZoneInput, func(z *zone, out *route53.CreateHostedZoneOutput) {
			z.HostedZone, z.Delegation = zoneOf(val.Of(out.HostedZone)).HostedZone, out.DelegationSet
		}),
		kind.DoEach((*route53.Client).AssociateVPCWithHostedZone, func(z zone) []route53.AssociateVPCWithHostedZoneInput {
			return val.Map(z.VPCs[min(1, len(z.VPCs)):], func(vpc types.VPC) route53.AssociateVPCWithHostedZoneInput {
				return route53.AssociateVPCWithHostedZoneInput{HostedZoneId: z.Id, VPC: &vpc}
			})
		}),
		kind.NewWrite(logQueriesAgain, nil, api.For((*route53.Client).CreateQueryLoggingConfig)),
	)},
	Retag: retagOf(types.TagResourceTypeHostedzone),
})

// publicZones returns the zones that can log their queries.
func publicZones(l *kind.Look, _ []string) ([]string, error) {
	all, err := kind.Fetch(l, zones)
	return val.Map(val.Where(all, func(z zone) bool { return !z.private() }), zone.id), err
}

func vpcID(vpc types.VPC) []string { return val.One(vpc.VPCId) }

func inItsRegion(links kind.Links[types.VPC]) kind.Links[types.VPC] {
	return kind.Refine(links, func(_ *kind.Draft, vpc types.VPC, link *graph.Link) { link.To.Region = string(vpc.VPCRegion) })
}

// servedBy is a public zone's alias. It includes a name server, since a delegation may point at a zone of the same name in another account.
func servedBy(name, server string) string { return name + " at " + server }

func describeZone(d *kind.Draft, z zone) {
	d.ID, d.Name = val.Str(z.Id), ref.DNSName(z.Name)
	d.ARN = "arn:" + d.Site.Account.Partition + ":route53:::hostedzone/" + d.ID
	d.CalledInText(d.ID)
	d.Fact("type", "public")
	if z.private() {
		d.Fact("type", "private")
	} else if val.Of(z.Delegation).Id == nil {
		d.Caveat = "its name servers: Route 53 gives it others, which its registrar or parent zone must be told"
	}
	d.Networks = val.Flat(z.VPCs, vpcID)
	if z.ResourceRecordSetCount != nil {
		if *z.ResourceRecordSetCount <= ownRecords {
			d.Waste("it has no records", "a program may add them, or a domain may be delegated to it")
		}
		d.Fact("records", strconv.FormatInt(*z.ResourceRecordSetCount, 10))
	}
	for _, server := range val.Of(z.Delegation).NameServers {
		d.Alias(servedBy(d.Name, ref.DNSName(&server)))
	}
	z.nameHolders(d)
}

func createZoneInput(_ *kind.Job, z zone) *route53.CreateHostedZoneInput {
	config := &types.HostedZoneConfig{Comment: new(val.Str(val.Of(z.Config).Comment)), PrivateZone: z.private()}
	in := &route53.CreateHostedZoneInput{Name: z.Name, CallerReference: callerReference(), HostedZoneConfig: config,
		DelegationSetId: val.Of(z.Delegation).Id}
	if len(z.VPCs) > 0 {
		in.VPC = &z.VPCs[0]
	}
	return in
}

var (
	listQueryLogs = api.For((*route53.Client).ListQueryLoggingConfigs)
	queryLogs     = kind.List[types.QueryLoggingConfig]((*route53.Client).ListQueryLoggingConfigs, &route53.ListQueryLoggingConfigsInput{})
)

// findQueryLog takes the zone's log group from one listing for all zones.
func findQueryLog(l *kind.Look, z *zone) error {
	if z.private() {
		return nil
	}
	all, err := kind.Fetch(l, queryLogs)
	for _, config := range all {
		if val.Str(config.HostedZoneId) == val.Str(z.Id) {
			z.QueryLogGroup = config.CloudWatchLogsLogGroupArn
		}
	}
	return err
}

var readQueryLog = kind.Get((*route53.Client).ListQueryLoggingConfigs,
	func(z zone) *route53.ListQueryLoggingConfigsInput {
		return val.When(!z.private(), route53.ListQueryLoggingConfigsInput{HostedZoneId: z.Id})
	},
	func(z *zone, out *route53.ListQueryLoggingConfigsOutput) {
		for _, config := range out.QueryLoggingConfigs { // a zone has at most one
			z.QueryLogGroup = config.CloudWatchLogsLogGroupArn
		}
	})

// logQueriesAgain restores query logging. A missing log group is not an error, so that the records are still restored; the undo reports it.
func logQueriesAgain(j *kind.Job, z *zone) error {
	if z.QueryLogGroup == nil {
		return nil
	}
	in := &route53.CreateQueryLoggingConfigInput{HostedZoneId: z.Id, CloudWatchLogsLogGroupArn: z.QueryLogGroup}
	_, err := api.Call(j.Ctx, j.Site, (*route53.Client).CreateQueryLoggingConfig, in)
	return api.UnlessGone(err)
}

// callerReference is random, since Route 53 rejects a reference that the account has ever used before.
func callerReference() *string { return new("unsnarl-" + rand.Text()) }
