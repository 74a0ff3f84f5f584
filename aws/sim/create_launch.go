package sim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// serveLaunchCreates models the calls that restore interfaces, key pairs and launch templates, and that replace a route's target.
func (a *Account) serveLaunchCreates() {
	serve(a, a.createInterface)
	serve(a, a.importKeyPair)
	serve(a, a.createTemplate)
	serve(a, a.createTemplateVersion)
	serve(a, a.replaceRoute)
}

func (a *Account) createInterface(in *ec2.CreateNetworkInterfaceInput) (*ec2.CreateNetworkInterfaceOutput, error) {
	subnet, subnetErr := a.live(kSubnet, in.SubnetId)
	groups, groupErr := a.allLive(kGroup, in.Groups)
	if subnetErr != nil || groupErr != nil {
		return nil, cmp.Or(subnetErr, groupErr)
	}
	eni := a.once(in.ClientToken, func() *resource {
		return a.addInterface(&resource{note: text(in.Description)}, specifiedTags(in.TagSpecifications), subnet, groups...)
	})
	if len(in.PrivateIpAddresses) > 0 {
		eni.address = text(in.PrivateIpAddresses[0].PrivateIpAddress)
	}
	a.view.touched = eni
	return &ec2.CreateNetworkInterfaceOutput{NetworkInterface: &types.NetworkInterface{NetworkInterfaceId: eni.ref()}}, nil
}

func (a *Account) importKeyPair(in *ec2.ImportKeyPairInput) (*ec2.ImportKeyPairOutput, error) {
	name, id := text(in.KeyName), "key-0"+a.hex(16)
	if a.byKey[key{kKeyPair, name}].live() {
		return nil, refuse("InvalidKeyPair.Duplicate", "The keypair '%s' already exists.", name)
	}
	a.create(&resource{kind: kKeyPair, id: name, note: id, arn: a.arn("ec2", "key-pair/"+id)}, specifiedTags(in.TagSpecifications))
	return &ec2.ImportKeyPairOutput{KeyName: in.KeyName, KeyPairId: &id}, nil
}

// namedIn returns the resources that a launch template's data refers to. As in AWS, they need not exist.
func (a *Account) namedIn(data *types.RequestLaunchTemplateData) []*resource {
	named := []*resource{a.byKey[key{kKeyPair, text(data.KeyName)}]}
	if data.IamInstanceProfile != nil {
		named = append(named, a.byKey[key{kProfile, text(data.IamInstanceProfile.Name)}])
	}
	groups := slices.Clone(data.SecurityGroupIds)
	for _, eni := range data.NetworkInterfaces {
		named, groups = append(named, a.byKey[key{kSubnet, text(eni.SubnetId)}]), append(groups, eni.Groups...)
	}
	return append(named, each(groups, func(id string) *resource { return a.byKey[key{kGroup, id}] })...)
}

func (a *Account) createTemplate(in *ec2.CreateLaunchTemplateInput) (*ec2.CreateLaunchTemplateOutput, error) {
	name := text(in.LaunchTemplateName)
	there := firstLive(a.byKind[kTemplate], func(r *resource) bool { return r.name == name })
	if there != nil && there != a.byToken[text(in.ClientToken)] {
		return nil, refuse("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
	}
	template := a.once(in.ClientToken, func() *resource {
		made := a.create(&resource{kind: kTemplate, name: name}, specifiedTags(in.TagSpecifications))
		a.addTemplateVersion(made, a.namedIn(in.LaunchTemplateData))
		return made
	})
	return &ec2.CreateLaunchTemplateOutput{LaunchTemplate: &types.LaunchTemplate{LaunchTemplateId: template.ref()}}, nil
}

func (a *Account) createTemplateVersion(in *ec2.CreateLaunchTemplateVersionInput) (*ec2.CreateLaunchTemplateVersionOutput, error) {
	return nil, a.change(kTemplate, in.LaunchTemplateId, func(template *resource) error {
		a.once(in.ClientToken, func() *resource {
			a.addTemplateVersion(template, a.namedIn(in.LaunchTemplateData))
			return template
		})
		return nil
	})
}

func (a *Account) replaceRoute(in *ec2.ReplaceRouteInput) (*ec2.ReplaceRouteOutput, error) {
	return nil, a.change(kTable, in.RouteTableId, func(table *resource) error {
		k, id := kGateway, in.GatewayId
		if in.NatGatewayId != nil {
			k, id = kNAT, in.NatGatewayId
		}
		target, err := a.live(k, id)
		switch {
		case err != nil:
			return err
		case table.peer == nil:
			return refuse("InvalidParameterValue", "There is no route defined for '%s' in the route table.", text(in.DestinationCidrBlock))
		}
		table.unlink(table.peer)
		table.peer = target
		table.link(target)
		return nil
	})
}
