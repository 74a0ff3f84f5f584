package awstest

import (
	"reflect"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
)

// selector says which fields of a reply AWS compares with a field of the request, and how.
type selector struct {
	fields  []string
	matches func(has, asked string) bool
}

func oneOf(fields ...string) selector {
	return selector{fields, func(has, asked string) bool { return has == asked }}
}

// selectors holds the exceptions to the usual rule, which compares a request's field with its namesake: AlarmNames with AlarmName.
var selectors = map[string]selector{
	"cloudformation.DescribeStacks StackName":             oneOf("StackName", "StackId"),
	"cloudwatchlogs.DescribeLogGroups LogGroupNamePrefix": {[]string{"LogGroupName"}, strings.HasPrefix},
	"cognitoidentityprovider.DescribeUserPool UserPoolId": oneOf("Id"),
	"dynamodb.ListBackups BackupType":                     {[]string{"BackupType"}, sameOrAll},
	"ecs.DescribeClusters Clusters":                       oneOf("ClusterArn", "ClusterName"),
	"ecs.DescribeContainerInstances ContainerInstances":   oneOf("ContainerInstanceArn"),
	"ecs.DescribeServices Cluster":                        {[]string{"ClusterArn"}, arnOrName},
	"ecs.DescribeServices Services":                       {[]string{"ServiceArn"}, arnOrName},
	"ecs.DescribeTaskDefinition TaskDefinition":           {[]string{"TaskDefinitionArn", "Family"}, arnOrName},
	"ecs.DescribeTasks Cluster":                           {[]string{"ClusterArn"}, arnOrName},
	"ecs.DescribeTasks Tasks":                             {[]string{"TaskArn"}, arnOrName},
	"route53.GetHostedZone Id":                            {[]string{"Id"}, arnOrName},
	"route53.ListResourceRecordSets StartRecordName":      {[]string{"Name"}, notBefore},
	"sagemaker.ListApps DomainIdEquals":                   oneOf("DomainId"),
	"sagemaker.ListSpaces DomainIdEquals":                 oneOf("DomainId"),
	"sagemaker.ListUserProfiles DomainIdEquals":           oneOf("DomainId"),
	"vpclattice.GetService ServiceIdentifier":             oneOf("Id", "Arn"),
}

func sameOrAll(has, asked string) bool { return has == asked || asked == "ALL" }

// arnOrName also takes the last part of a path, as web for service/app/web.
func arnOrName(has, asked string) bool { return has == asked || strings.HasSuffix(has, "/"+asked) }

// notBefore compares two DNS names in Route 53's order, which is by their labels from the right.
func notBefore(has, asked string) bool {
	labels := func(name string) []string {
		all := strings.Split(strings.TrimSuffix(name, "."), ".")
		slices.Reverse(all)
		return all
	}
	return slices.Compare(labels(has), labels(asked)) >= 0
}

// applyIDs removes from a reply the rows for resources that the request does not name. A row that lacks the field is kept.
// It reports false if the whole reply is about another resource.
func applyIDs(called api.Operation, in any, out reflect.Value) bool {
	for field, value := range reflect.ValueOf(in).Elem().Fields() {
		asked := Texts(value)
		if strings.Join(asked, "") == "" {
			continue
		}
		by, listed := selectors[fullName(called)+" "+field.Name]
		if !listed {
			by = oneOf(field.Name, strings.TrimSuffix(field.Name, "s"))
		}
		if !keepMatching(out.Elem(), func(row reflect.Value) bool { return by.keeps(row, asked) }) {
			return false
		}
	}
	return true
}

func (s selector) keeps(row reflect.Value, asked []string) bool {
	silent := true
	for _, name := range s.fields {
		for _, has := range Texts(row.FieldByName(name)) {
			if slices.ContainsFunc(asked, func(text string) bool { return s.matches(has, text) }) {
				return true
			}
			silent = silent && has == ""
		}
	}
	return silent
}

// keepMatching looks at a reply itself, at the descriptions in it, and at the rows of its lists.
func keepMatching(reply reflect.Value, matches func(reflect.Value) bool) bool {
	for field, value := range reply.Fields() {
		switch value = reflect.Indirect(value); {
		case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
			keepRows(reply, field.Name, matches)
		case value.Kind() == reflect.Struct && !matches(value):
			return false
		}
	}
	return matches(reply)
}
