//go:build moto

package moto

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
)

func TestOrganisation(t *testing.T) {
	_, cfg := onMoto(t)
	ctx, org := t.Context(), organizations.NewFromConfig(cfg)
	everywhere := func(o *aws.Options) { o.Org = true }
	_, err := NewWorld(t, cfg, everywhere).Session.Scan(ctx, nil)
	if err == nil || !strings.Contains(err.Error(), "no organisation") {
		t.Errorf("outside an organisation: %v", err)
	}

	Must(org.CreateOrganization(ctx, &organizations.CreateOrganizationInput{}))(t)
	created := Must(org.CreateAccount(ctx, &organizations.CreateAccountInput{AccountName: new("shop"), Email: new("shop@example.com")}))(t)
	id, member := *created.CreateAccountStatus.AccountId, cfg.Copy()
	member.Credentials = stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), "arn:aws:iam::"+id+":role/"+aws.DefaultOrgRole)
	volume := Must(ec2.NewFromConfig(member).CreateVolume(ctx,
		&ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), Size: new(int32(8)), VolumeType: types.VolumeTypeGp3}))(t)
	balancer := Must(elb.NewFromConfig(member).CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: new("shop"), AvailabilityZones: []string{"us-east-1a"},
		Listeners: []elbtypes.Listener{{Protocol: new("tcp"), LoadBalancerPort: 80, InstancePort: new(int32(80))}},
	}))(t)
	dns := route53.NewFromConfig(cfg)
	zone := Must(dns.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{Name: new("example.com"), CallerReference: new("1")}))(t)
	record := dnstypes.ResourceRecordSet{Name: new("shop.example.com"), Type: dnstypes.RRTypeCname, TTL: new(int64(60)),
		ResourceRecords: []dnstypes.ResourceRecord{{Value: balancer.DNSName}}}
	Must(dns.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: zone.HostedZone.Id,
		ChangeBatch: &dnstypes.ChangeBatch{Changes: []dnstypes.Change{{Action: dnstypes.ChangeActionCreate, ResourceRecordSet: &record}}}}))(t)

	alone := NewWorld(t, cfg)
	if n := alone.Find(alone.Scan(), "shop.example.com CNAME in example.com"); n.Suspect == "" {
		t.Errorf("with its target out of sight, the record is no suspect: %+v", n)
	}
	w := NewWorld(t, cfg, everywhere)
	g := w.Scan()
	n := w.Find(g, "shop.example.com CNAME in example.com")
	if n.Suspect != "" || n.Orphan != "" {
		t.Errorf("its target is in account %s, and the record is a suspect (%q) or an orphan (%q)", id, n.Suspect, n.Orphan)
	}
	w.WantUsed(w.Find(g, "shop", "classic-load-balancer"), n.Title())
	if w.Find(g, *volume.VolumeId).Account != id {
		t.Errorf("the volume is not in account %s", id)
	}
	w.WantGone(w.Remove(IDs(*volume.VolumeId).Allowing("data")))
}
