package sim

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// serveInterfaces models network interfaces and what they carry: addresses and security groups.
func (a *Account) serveInterfaces() {
	serve(a, a.describeInterfaces)
	serve(a, a.deleteInterface)
	serve(a, a.describeAddresses)
	serve(a, a.releaseAddress)
	serve(a, a.disassociateAddress)
	serve(a, a.describeGroups)
	serve(a, a.describeGroupRules)
	serve(a, a.deleteGroup)
	serve(a, func(in *ec2.RevokeSecurityGroupIngressInput) (*ec2.RevokeSecurityGroupIngressOutput, error) {
		return &ec2.RevokeSecurityGroupIngressOutput{Return: new(true)}, a.revoke(in.GroupId, in.SecurityGroupRuleIds, in.IpPermissions, ingress)
	})
	serve(a, func(in *ec2.RevokeSecurityGroupEgressInput) (*ec2.RevokeSecurityGroupEgressOutput, error) {
		return &ec2.RevokeSecurityGroupEgressOutput{Return: new(true)}, a.revoke(in.GroupId, in.SecurityGroupRuleIds, in.IpPermissions, egress)
	})
}

// attachment is nil for an interface that is available.
func attachment(eni *resource) *types.NetworkInterfaceAttachment {
	suffix := strings.TrimPrefix(eni.id, "eni")
	switch instance := eni.one(kInstance); {
	case instance.live():
		return &types.NetworkInterfaceAttachment{
			AttachmentId: new("eni-attach" + suffix), InstanceId: instance.ref(), InstanceOwnerId: new(instance.owner), AttachTime: new(eni.created),
			DeviceIndex: new(eni.size), DeleteOnTermination: new(eni.parent == instance), Status: types.AttachmentStatusAttached,
		}
	case eni.requester != "" && eni.state != "available":
		owner := "amazon-aws"
		if strings.HasPrefix(eni.requester, "amazon") {
			owner = eni.requester
		}
		return &types.NetworkInterfaceAttachment{
			AttachmentId: new("ela-attach" + suffix), InstanceOwnerId: &owner,
			DeviceIndex: new(int32(1)), DeleteOnTermination: new(false), Status: types.AttachmentStatusAttached,
		}
	}
	return nil
}

// association is nil for an interface that has no public address.
func (a *Account) association(eni *resource) *types.NetworkInterfaceAssociation {
	if links := a.users(eni, kAddressLink); len(links) > 0 {
		eip := links[0].one(kAddress)
		return &types.NetworkInterfaceAssociation{
			AllocationId: eip.ref(), AssociationId: links[0].ref(), PublicIp: new(eip.publicIP), IpOwnerId: new(eip.owner),
		}
	}
	if eni.publicIP != "" {
		return &types.NetworkInterfaceAssociation{PublicIp: new(eni.publicIP), IpOwnerId: new("amazon")}
	}
	return nil
}

func groupIdentifiers(r *resource) []types.GroupIdentifier {
	return each(r.many(kGroup), func(group *resource) types.GroupIdentifier {
		return types.GroupIdentifier{GroupId: group.ref(), GroupName: new(group.name)}
	})
}

func (a *Account) describeInterfaces(in *ec2.DescribeNetworkInterfacesInput) (*ec2.DescribeNetworkInterfacesOutput, error) {
	q := query{in.NetworkInterfaceIds, in.Filters, in.NextToken, in.MaxResults}
	rows, next, err := describe(a, kInterface, q, func(r *resource) types.NetworkInterface {
		eni := types.NetworkInterface{
			NetworkInterfaceId: r.ref(), SubnetId: r.one(kSubnet).ref(), VpcId: r.one(kVPC).ref(), OwnerId: new(r.owner),
			AvailabilityZone: new(r.zone), Description: new(r.note), InterfaceType: types.NetworkInterfaceType(r.class),
			RequesterId: optional(r.requester), RequesterManaged: new(r.requester != ""), Groups: groupIdentifiers(r), TagSet: ec2Tags(r),
			PrivateIpAddress: new(r.address), Attachment: attachment(r), Association: a.association(r), Status: types.NetworkInterfaceStatusInUse,
		}
		eni.PrivateIpAddresses = []types.NetworkInterfacePrivateIpAddress{{PrivateIpAddress: new(r.address), Primary: new(true),
			Association: eni.Association}}
		if eni.Attachment == nil {
			eni.Status = types.NetworkInterfaceStatusAvailable
		}
		return eni
	})
	return &ec2.DescribeNetworkInterfacesOutput{NetworkInterfaces: rows, NextToken: next}, err
}

func (a *Account) deleteInterface(in *ec2.DeleteNetworkInterfaceInput) (*ec2.DeleteNetworkInterfaceOutput, error) {
	return nil, a.destroy(kInterface, in.NetworkInterfaceId, func(r *resource) error {
		if attachment(r) != nil {
			return refuse("InvalidParameterValue", "Network interface '%s' is currently in use.", r.id)
		}
		return nil
	})
}

func (a *Account) describeAddresses(in *ec2.DescribeAddressesInput) (*ec2.DescribeAddressesOutput, error) {
	rows, _, err := describe(a, kAddress, query{ids: in.AllocationIds, filters: in.Filters}, func(r *resource) types.Address {
		address := types.Address{AllocationId: r.ref(), PublicIp: new(r.publicIP), Domain: types.DomainTypeVpc, Tags: ec2Tags(r)}
		for _, link := range a.users(r, kAddressLink) {
			eni := link.parent
			address.AssociationId, address.NetworkInterfaceId = link.ref(), eni.ref()
			address.NetworkInterfaceOwnerId, address.PrivateIpAddress = new(eni.owner), new(eni.address)
			if instance := eni.one(kInstance); instance.live() {
				address.InstanceId = instance.ref()
			}
		}
		return address
	})
	return &ec2.DescribeAddressesOutput{Addresses: rows}, err
}

// heldByService returns AWS's misleading AuthFailure if the address belongs to a NAT gateway or a load balancer.
func heldByService(link *resource) error {
	if eni := link.parent; eni.requester != "" && attachment(eni) != nil {
		return refuse("AuthFailure", "You do not have permission to access the specified resource.")
	}
	return nil
}

func (a *Account) releaseAddress(in *ec2.ReleaseAddressInput) (*ec2.ReleaseAddressOutput, error) {
	return nil, a.destroy(kAddress, in.AllocationId, func(r *resource) error {
		links := a.users(r, kAddressLink)
		if len(links) == 0 {
			return nil
		}
		if err := heldByService(links[0]); err != nil {
			return err
		}
		return refuse("InvalidIPAddress.InUse", "Address %s is in use.", r.publicIP)
	})
}

func (a *Account) disassociateAddress(in *ec2.DisassociateAddressInput) (*ec2.DisassociateAddressOutput, error) {
	return nil, a.destroy(kAddressLink, in.AssociationId, heldByService)
}

func (a *Account) permissions(group *resource, direction string) []types.IpPermission {
	rules := where(a.users(group, kGroupRule), func(rule *resource) bool { return rule.parent == group && rule.class == direction })
	return each(rules, func(rule *resource) types.IpPermission {
		if rule.peer == nil {
			return types.IpPermission{IpProtocol: new("-1"), IpRanges: []types.IpRange{{CidrIp: new("0.0.0.0/0")}}}
		}
		return types.IpPermission{IpProtocol: new("-1"),
			UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: rule.peer.ref(), UserId: new(rule.peer.owner)}}}
	})
}

func (a *Account) describeGroups(in *ec2.DescribeSecurityGroupsInput) (*ec2.DescribeSecurityGroupsOutput, error) {
	rows, next, err := describe(a, kGroup, query{in.GroupIds, in.Filters, in.NextToken, in.MaxResults}, func(r *resource) types.SecurityGroup {
		return types.SecurityGroup{
			GroupId: r.ref(), SecurityGroupArn: new(r.arn), GroupName: new(r.name), Description: new(r.note), VpcId: r.one(kVPC).ref(),
			OwnerId: new(r.owner), IpPermissions: a.permissions(r, ingress), IpPermissionsEgress: a.permissions(r, egress), Tags: ec2Tags(r),
		}
	})
	return &ec2.DescribeSecurityGroupsOutput{SecurityGroups: rows, NextToken: next}, err
}

func (a *Account) describeGroupRules(in *ec2.DescribeSecurityGroupRulesInput) (*ec2.DescribeSecurityGroupRulesOutput, error) {
	q := query{in.SecurityGroupRuleIds, in.Filters, in.NextToken, in.MaxResults}
	rows, next, err := describe(a, kGroupRule, q, func(r *resource) types.SecurityGroupRule {
		rule := types.SecurityGroupRule{
			SecurityGroupRuleId: r.ref(), SecurityGroupRuleArn: new(r.arn), GroupId: r.parent.ref(), GroupOwnerId: new(r.owner),
			IsEgress: new(r.class == egress), IpProtocol: new("-1"), FromPort: new(int32(-1)), ToPort: new(int32(-1)), Tags: ec2Tags(r),
		}
		if r.peer == nil {
			rule.CidrIpv4 = new("0.0.0.0/0")
		} else {
			rule.ReferencedGroupInfo = &types.ReferencedSecurityGroup{GroupId: r.peer.ref(), UserId: new(r.peer.owner)}
		}
		return rule
	})
	return &ec2.DescribeSecurityGroupRulesOutput{SecurityGroupRules: rows, NextToken: next}, err
}

func (a *Account) deleteGroup(in *ec2.DeleteSecurityGroupInput) (*ec2.DeleteSecurityGroupOutput, error) {
	return nil, a.destroy(kGroup, in.GroupId, func(r *resource) error {
		// A rule in a peered VPC does not block: it goes stale.
		named := slices.ContainsFunc(a.users(r, kGroupRule), func(rule *resource) bool {
			return rule.parent != r && rule.parent.one(kVPC) == r.one(kVPC)
		})
		switch {
		case r.builtin:
			return refuse("CannotDelete", "the specified group: %q name: \"default\" cannot be deleted by a user", r.id)
		case named || a.usedBy(r, kInterface):
			return refuse("DependencyViolation", "resource %s has a dependent object", r.id)
		}
		return nil
	})
}

func (a *Account) revoke(groupID *string, ids []string, byValue []types.IpPermission, direction string) error {
	return a.change(kGroup, groupID, func(group *resource) error {
		peers, _ := a.peersIn(byValue) // a group that is gone matches no rule
		for _, peer := range peers {
			ids = append(slices.Clip(ids), idsOf(rulesFor(group, peer, direction))...)
		}
		if len(ids) == 0 {
			return refuse("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
		}
		rules, err := a.findAll(kGroupRule, ids)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(rules, func(rule *resource) bool { return rule.parent != group || rule.class != direction }) {
			return refuse("InvalidPermission.NotFound", "The specified rule does not exist in this security group.")
		}
		for _, rule := range rules {
			a.remove(rule)
		}
		a.view.touched = rules[0]
		return nil
	})
}
