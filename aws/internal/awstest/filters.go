package awstest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
)

// filterable says how AWS filters the reply of one operation: rows is the path to its list, and by has the path within a row that
// each filter compares. The names are from AWS's API reference. A filter that is not here fails the test that sends it.
type filterable struct {
	rows string
	by   paths
}

type paths = map[string]string

// notInRows is the path of a filter on something that the rows do not show. The fixture must answer it with when.
const notInRows = ""

var filterables = map[string]filterable{
	"databasemigrationservice.DescribeReplicationTasks": {"ReplicationTasks", paths{"replication-task-arn": "ReplicationTaskArn"}},
	"fsx.DescribeDataRepositoryAssociations":            {"Associations", paths{"file-system-id": "FileSystemId"}},
	"servicediscovery.ListServices":                     {"Services", paths{"NAMESPACE_ID": notInRows}},
	"ssm.ListDocuments":                                 {"DocumentIdentifiers", paths{"Owner": notInRows}},
	"ssm.DescribeParameters":                            {"Parameters", paths{"Name": "Name"}},

	"ec2.DescribeAddresses": {"Addresses", paths{"allocation-id": "AllocationId"}},
	"ec2.DescribeFleets":    {"Fleets", paths{"type": "Type"}},
	"ec2.DescribeFlowLogs":  {"FlowLogs", paths{"flow-log-id": "FlowLogId"}},
	"ec2.DescribeImages":    {"Images", paths{"image-id": "ImageId", "tag:": "Tags"}},
	"ec2.DescribeInstances": {"Reservations.Instances", paths{
		"instance-id": "InstanceId", "instance.group-id": "SecurityGroups.GroupId", "tag-key": "Tags.Key"}},
	"ec2.DescribeInternetGateways":   {"InternetGateways", paths{"internet-gateway-id": "InternetGatewayId"}},
	"ec2.DescribeManagedPrefixLists": {"PrefixLists", paths{"prefix-list-id": "PrefixListId"}},
	"ec2.DescribeNatGateways":        {"NatGateways", paths{"nat-gateway-id": "NatGatewayId"}},
	"ec2.DescribeNetworkAcls":        {"NetworkAcls", paths{"vpc-id": "VpcId"}},
	"ec2.DescribeNetworkInterfaces": {"NetworkInterfaces", paths{
		"network-interface-id": "NetworkInterfaceId", "group-id": "Groups.GroupId", "attachment.instance-id": "Attachment.InstanceId"}},
	"ec2.DescribeRouteTables":        {"RouteTables", paths{"route-table-id": "RouteTableId", "vpc-id": "VpcId"}},
	"ec2.DescribeSecurityGroupRules": {"SecurityGroupRules", paths{"group-id": "GroupId"}},
	"ec2.DescribeSecurityGroups": {"SecurityGroups", paths{"group-id": "GroupId",
		"ip-permission.group-id":        "IpPermissions.UserIdGroupPairs.GroupId",
		"egress.ip-permission.group-id": "IpPermissionsEgress.UserIdGroupPairs.GroupId"}},
	"ec2.DescribeSecurityGroupVpcAssociations": {"SecurityGroupVpcAssociations", paths{"group-id": "GroupId"}},
	"ec2.DescribeSnapshots":                    {"Snapshots", paths{"snapshot-id": "SnapshotId", "volume-id": "VolumeId", "tag:": "Tags"}},
	"ec2.DescribeSpotInstanceRequests":         {"SpotInstanceRequests", paths{"type": "Type"}},
	"ec2.DescribeSubnets":                      {"Subnets", paths{"subnet-id": "SubnetId"}},
	"ec2.DescribeTransitGatewayAttachments":    {"TransitGatewayAttachments", byAttachment},
	"ec2.DescribeTransitGatewayConnectPeers":   {"TransitGatewayConnectPeers", byAttachment},
	"ec2.DescribeTransitGatewayVpcAttachments": {"TransitGatewayVpcAttachments", byAttachment},
	"ec2.DescribeVolumes": {"Volumes", paths{
		"volume-id": "VolumeId", "attachment.instance-id": "Attachments.InstanceId"}},
	"ec2.DescribeVpcEndpointConnections": {"VpcEndpointConnections", paths{"service-id": "ServiceId"}},
	"ec2.DescribeVpcPeeringConnections":  {"VpcPeeringConnections", paths{"vpc-peering-connection-id": "VpcPeeringConnectionId"}},
	"ec2.DescribeVpcs":                   {"Vpcs", paths{"vpc-id": "VpcId"}},
}

var byAttachment = paths{"transit-gateway-attachment-id": "TransitGatewayAttachmentId"}

// Filter is one of a request's. Name and Values can be set.
type Filter struct{ Name, Values reflect.Value }

// FiltersIn returns the filters of one of the SDK's inputs.
func FiltersIn(in any) []Filter {
	var all []Filter
	for field, list := range reflect.ValueOf(in).Elem().Fields() {
		if !strings.Contains(field.Name, "Filter") || list.Kind() != reflect.Slice || field.Type.Elem().Kind() != reflect.Struct {
			continue
		}
		for _, f := range list.Seq2() {
			name := f.FieldByName("Name")
			if !name.IsValid() {
				name = f.FieldByName("Key")
			}
			all = append(all, Filter{reflect.Indirect(name), f.FieldByName("Values")})
		}
	}
	return all
}

// applyFilters removes from a reply the rows that a request's filters do not match.
func applyFilters(called api.Operation, in any, out reflect.Value) error {
	known := filterables[fullName(called)]
	for _, f := range FiltersIn(in) {
		name, wanted := f.Name.String(), Texts(f.Values)
		key, byTag := strings.CutPrefix(name, "tag:")
		if byTag {
			name = "tag:"
		}
		path, listed := known.by[name]
		switch {
		case !listed:
			return fmt.Errorf("%s has no filter %q; if AWS has one, add it to awstest/filters.go", fullName(called), name)
		case len(wanted) == 0:
			return fmt.Errorf("the filter %q of %s has no values", name, fullName(called))
		case path == notInRows:
			continue
		}
		keepRows(out, known.rows, func(row reflect.Value) bool {
			return slices.ContainsFunc(at(row, path), func(v reflect.Value) bool {
				if byTag {
					return overlap(Texts(v.FieldByName("Key")), []string{key}) && overlap(Texts(v.FieldByName("Value")), wanted)
				}
				return overlap(Texts(v), wanted)
			})
		})
	}
	return nil
}

// keepRows prunes the lists at the end of a path.
func keepRows(v reflect.Value, path string, keep func(row reflect.Value) bool) {
	outer, name := "", path
	if i := strings.LastIndex(path, "."); i >= 0 {
		outer, name = path[:i], path[i+1:]
	}
	for _, parent := range at(v, outer) {
		list := parent.FieldByName(name)
		kept := reflect.Zero(list.Type())
		for _, row := range list.Seq2() {
			if keep(row) {
				kept = reflect.Append(kept, row)
			}
		}
		list.Set(kept)
	}
}

// at returns the values at a path of field names, through pointers and lists.
func at(v reflect.Value, path string) []reflect.Value {
	switch v = reflect.Indirect(v); {
	case !v.IsValid():
		return nil
	case v.Kind() == reflect.Slice:
		var all []reflect.Value
		for _, row := range v.Seq2() {
			all = append(all, at(row, path)...)
		}
		return all
	case path == "":
		return []reflect.Value{v}
	}
	name, rest, _ := strings.Cut(path, ".")
	return at(v.FieldByName(name), rest)
}

// Texts returns the text in a string, a pointer to one or a list of them.
func Texts(v reflect.Value) []string {
	var all []string
	for _, one := range at(v, "") {
		if one.Kind() == reflect.String {
			all = append(all, one.String())
		}
	}
	return all
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}

func fullName(called api.Operation) string { return called.Package() + "." + called.Name }
