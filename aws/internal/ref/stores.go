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

// MakerOf is the alias of what has made a VPC endpoint for itself, and takes it along.
func MakerOf(endpoint string) string { return "maker of " + endpoint }
