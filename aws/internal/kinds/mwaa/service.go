// Package mwaa holds the kinds of Managed Workflows for Apache Airflow.
package mwaa

import (
	"github.com/aws/aws-sdk-go-v2/service/mwaa"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{IAM: "airflow", CLI: "mwaa", Sparse: true, Calls: api.Limit{Burst: 10, Refill: 5}}, mwaa.NewFromConfig)
