package ref

import (
	"unsnarl/aws/internal/val"
)

// ServiceNamed is the alias of an ECS service, as Application Auto Scaling spells it. cluster is a name or an ARN.
func ServiceNamed(cluster, service string) string {
	return "service/" + val.Tail(cluster, "/") + "/" + service
}

// PodsIn is the alias of the Fargate profiles that start pods in a subnet.
func PodsIn(subnet string) string { return "pods in " + subnet }

// MakerOf is the alias of the resource that created a VPC endpoint and deletes it too, such as a Redshift Serverless workgroup.
func MakerOf(endpoint string) string { return "maker of " + endpoint }
