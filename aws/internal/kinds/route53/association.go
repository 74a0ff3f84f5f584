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

// association links a private zone to one of several VPCs. Route 53 keeps it after the VPC is deleted, and refuses to remove the last one.
type association struct {
	ZoneId, ZoneName *string
	VPC              types.VPC
}

func associationsOf(id, name *string, vpcs []types.VPC) []association {
	if len(vpcs) < 2 {
		return nil
	}
	return val.Map(vpcs, func(vpc types.VPC) association { return association{id, name, vpc} })
}

func (a association) zoneInput() *route53.GetHostedZoneInput {
	return &route53.GetHostedZoneInput{Id: a.ZoneId}
}

func zoneOfAssociation(id string) string {
	zoneID, _, isID := strings.Cut(id, ":vpc-")
	return val.Of(val.When(isID, zoneID))
}

var _ = kind.Register(kind.Spec[association]{
	Kind: graph.Kind{Name: "zone-association", Noun: "zone association", Verb: "disassociate", Global: true, Attachment: true,
		Severable: true, Plumbing: true, KeepsID: true},
	Known: kind.Known{Terraform: "aws_route53_zone_association"},
	List:  kind.Expand(privateZones, func(z zone) []association { return associationsOf(z.Id, z.Name, z.VPCs) }),
	Find: kind.Ask((*route53.Client).GetHostedZone, association.zoneInput,
		func(a association, out *route53.GetHostedZoneOutput) []association {
			return associationsOf(a.ZoneId, a.ZoneName, out.VPCs)
		}),
	Holders: kind.HoldersUnder[association](zones, zone.id, zoneOfAssociation, map[ref.Kind]kind.ParentsOf{ref.HostedZone: kind.Themselves}),
	Tags:    kind.NoTags,
	Describe: func(d *kind.Draft, a association) {
		d.ID, d.Name = val.Str(a.ZoneId)+":"+val.Str(a.VPC.VPCId), ref.DNSName(a.ZoneName)+" in "+val.Str(a.VPC.VPCId)
		d.Queue = "VPCs of " + val.Str(a.ZoneId)
	},
	Price: kind.Free[association],
	Links: kind.All(
		kind.PartOf(ref.HostedZone, "HostedZoneId", func(a association) []string { return val.One(a.ZoneId) }),
		kind.Within(func(a association) []types.VPC { return []types.VPC{a.VPC} },
			inItsRegion(kind.Blocks(ref.VPC, "VPCs", "{a} answers in {b}, and would outlast it", vpcID))),
	),
	Delete: kind.Do((*route53.Client).DisassociateVPCFromHostedZone, func(a association) *route53.DisassociateVPCFromHostedZoneInput {
		return &route53.DisassociateVPCFromHostedZoneInput{HostedZoneId: a.ZoneId, VPC: &a.VPC}
	}),
	Restore: kind.Restore[association]{
		Calls: kind.NewWrite(associate, nil, api.For((*route53.Client).GetHostedZone), api.For((*route53.Client).AssociateVPCWithHostedZone)),
	},
})

// associate checks for the association first, since a restored zone already has its VPCs.
func associate(j *kind.Job, a *association) error {
	out, err := api.Call(j.Ctx, j.Site, (*route53.Client).GetHostedZone, a.zoneInput())
	if err != nil || slices.ContainsFunc(out.VPCs, func(vpc types.VPC) bool { return val.Str(vpc.VPCId) == val.Str(a.VPC.VPCId) }) {
		return err
	}
	in := &route53.AssociateVPCWithHostedZoneInput{HostedZoneId: a.ZoneId, VPC: &a.VPC}
	_, err = api.Call(j.Ctx, j.Site, (*route53.Client).AssociateVPCWithHostedZone, in)
	return err
}
