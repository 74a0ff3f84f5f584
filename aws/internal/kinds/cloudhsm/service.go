// Package cloudhsm holds the kinds of CloudHSM.
package cloudhsm

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudhsmv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudhsmv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

var _ = api.Register(api.Service{
	IAM: "cloudhsm", CLI: "cloudhsmv2", Sparse: true,
	Calls: api.Limit{Burst: 5, Refill: 2},
	// CloudHSM deletes a cluster's network interfaces and security group with the caller's permissions.
	Implied: map[string][]string{
		"DeleteHsm":     {"ec2:DeleteNetworkInterface", "ec2:DetachNetworkInterface"},
		"DeleteCluster": {"ec2:DeleteNetworkInterface", "ec2:DeleteSecurityGroup"},
	},
}, cloudhsmv2.NewFromConfig)

var clusters = kind.List[types.Cluster]((*cloudhsmv2.Client).DescribeClusters, &cloudhsmv2.DescribeClustersInput{})
