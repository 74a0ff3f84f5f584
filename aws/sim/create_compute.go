package sim

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const instanceSwitch = 30 * time.Second

// serveComputeCreates models the calls that put back security groups, that park and wake instances, and that write EC2's tags.
func (a *Account) serveComputeCreates() {
	a.serveLaunchCreates()
	serve(a, a.createGroup)
	serve(a, func(in *ec2.AuthorizeSecurityGroupIngressInput) (*ec2.AuthorizeSecurityGroupIngressOutput, error) {
		rules, err := a.authorize(in.GroupId, in.IpPermissions, ingress, specifiedTags(in.TagSpecifications))
		return &ec2.AuthorizeSecurityGroupIngressOutput{Return: new(true), SecurityGroupRules: rules}, err
	})
	serve(a, func(in *ec2.AuthorizeSecurityGroupEgressInput) (*ec2.AuthorizeSecurityGroupEgressOutput, error) {
		rules, err := a.authorize(in.GroupId, in.IpPermissions, egress, specifiedTags(in.TagSpecifications))
		return &ec2.AuthorizeSecurityGroupEgressOutput{Return: new(true), SecurityGroupRules: rules}, err
	})
	serve(a, func(in *ec2.StopInstancesInput) (*ec2.StopInstancesOutput, error) {
		return nil, a.switchInstances(in.InstanceIds, "running", "stopping", "stopped")
	})
	serve(a, func(in *ec2.StartInstancesInput) (*ec2.StartInstancesOutput, error) {
		return nil, a.switchInstances(in.InstanceIds, "stopped", "pending", "running")
	})
	serve(a, func(in *ec2.CreateTagsInput) (*ec2.CreateTagsOutput, error) {
		return nil, a.retagEC2(in.Resources, specifiedTags([]types.TagSpecification{{Tags: in.Tags}}), nil)
	})
	serve(a, func(in *ec2.DeleteTagsInput) (*ec2.DeleteTagsOutput, error) {
		return nil, a.retagEC2(in.Resources, nil, each(in.Tags, func(tag types.Tag) string { return text(tag.Key) }))
	})
}

func (a *Account) createGroup(in *ec2.CreateSecurityGroupInput) (*ec2.CreateSecurityGroupOutput, error) {
	vpc, err := a.live(kVPC, in.VpcId)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(ofKind(vpc.users, kGroup), func(r *resource) bool { return r.live() && r.name == text(in.GroupName) }) {
		return nil, refuse("InvalidGroup.Duplicate", "The security group '%s' already exists for VPC '%s'", text(in.GroupName), vpc.id)
	}
	group := &resource{kind: kGroup, name: text(in.GroupName), note: text(in.Description)}
	a.view.touched = a.addGroup(group, specifiedTags(in.TagSpecifications), vpc)
	return &ec2.CreateSecurityGroupOutput{GroupId: group.ref(), SecurityGroupArn: new(group.arn)}, nil
}

// rulesFor returns a group's rules that refer to peer, or its rules for the whole internet if peer is nil.
func rulesFor(group, peer *resource, direction string) []*resource {
	return where(ofKind(group.users, kGroupRule), func(rule *resource) bool {
		return rule.live() && rule.parent == group && rule.peer == peer && rule.class == direction
	})
}

// peersIn returns the security groups that the permissions refer to, with nil for an address range.
func (a *Account) peersIn(permissions []types.IpPermission) ([]*resource, error) {
	var peers []*resource
	for _, permission := range permissions {
		groups, err := a.allLive(kGroup, each(permission.UserIdGroupPairs, func(pair types.UserIdGroupPair) string { return text(pair.GroupId) }))
		if err != nil {
			return nil, err
		}
		peers = append(append(peers, groups...), make([]*resource, len(permission.IpRanges))...)
	}
	return peers, nil
}

func (a *Account) authorize(id *string, permissions []types.IpPermission, direction string, tags Tags) ([]types.SecurityGroupRule, error) {
	group, err := a.live(kGroup, id)
	if err != nil {
		return nil, err
	}
	peers, err := a.peersIn(permissions)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(peers, func(peer *resource) bool { return len(rulesFor(group, peer, direction)) > 0 }) {
		return nil, refuse("InvalidPermission.Duplicate", "the specified rule already exists")
	}
	var made []types.SecurityGroupRule
	for _, peer := range peers {
		rule := a.addGroupRule(group, peer, direction)
		rule.tags, a.view.touched = merged(tags), rule
		out, _ := a.describeGroupRules(&ec2.DescribeSecurityGroupRulesInput{SecurityGroupRuleIds: []string{rule.id}}) // the rule exists
		made = append(made, out.SecurityGroupRules...)
	}
	return made, nil
}

func (a *Account) switchInstances(ids []string, from, between, to string) error {
	for _, id := range ids {
		err := a.change(kInstance, &id, func(r *resource) error {
			switch {
			case r.state == between || r.state == to:
				return nil
			case r.state != from:
				return refuse("IncorrectInstanceState", "The instance '%s' is not in a state from which it can be %s.", id, to)
			case r.noStop && to == "stopped":
				return refuse("OperationNotPermitted", "The instance '%s' may not be stopped. Modify its 'disableApiStop' attribute.", id)
			}
			r.state = between
			a.after(instanceSwitch, func() {
				if r.state == between {
					r.state = to
				}
			})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Account) retagEC2(ids []string, add Tags, remove []string) error {
	for _, id := range ids {
		k := kKeyPair
		for candidate, info := range kinds {
			if info.prefix != "" && strings.HasPrefix(id, info.prefix+"-") {
				k = candidate
			}
		}
		for _, pair := range a.all(kKeyPair) {
			if pair.note == id {
				id = pair.id // key pairs are stored by name
			}
		}
		err := a.retag(k, &id, add, remove)
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Account) retag(k kind, id *string, add Tags, remove []string) error {
	return a.change(k, id, func(r *resource) error {
		r.tags = merged(r.tags, add)
		for _, key := range remove {
			delete(r.tags, key)
		}
		return nil
	})
}

// tagsFrom converts a service's tag list to Tags.
func tagsFrom[T any](list []T, pair func(T) (key, value *string)) Tags {
	tags := Tags{}
	for _, tag := range list {
		key, value := pair(tag)
		tags[text(key)] = text(value)
	}
	return tags
}
