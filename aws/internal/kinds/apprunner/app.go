package apprunner

import (
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/apprunner"
	"github.com/aws/aws-sdk-go-v2/service/apprunner/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// priceGB is the monthly price of one GB of memory in an idle instance.
const priceGB = 0.007 * price.HoursAMonth

var serviceARNs = kind.List[types.ServiceSummary]((*apprunner.Client).ListServices, &apprunner.ListServicesInput{})

var _ = kind.Register(kind.Spec[types.Service]{
	Kind: graph.Kind{Name: "apprunner-service", Noun: "App Runner service", Live: true, Indexed: true, Wait: 2 * time.Minute,
		Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "apprunner:service", Terraform: "aws_apprunner_service", Stack: "AWS::AppRunner::Service"},
	List: kind.Each(serviceARNs, (*apprunner.Client).DescribeService,
		func(s types.ServiceSummary) *apprunner.DescribeServiceInput {
			return &apprunner.DescribeServiceInput{ServiceArn: s.ServiceArn}
		},
		func(_ types.ServiceSummary, out *apprunner.DescribeServiceOutput) []types.Service {
			return val.One(out.Service)
		}),
	Find:    kind.Under(serviceARNs, func(s types.Service) types.ServiceSummary { return types.ServiceSummary{ServiceArn: s.ServiceArn} }),
	Tags:    tags,
	Secrets: []string{"RuntimeEnvironmentVariables", "StartCommand", "BuildCommand"},
	Describe: func(d *kind.Draft, s types.Service) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(s.ServiceArn), val.Str(s.ServiceName), val.Str(s.ServiceArn), val.Of(s.CreatedAt)
		d.State(string(s.Status), "DELETED", "")
		d.Running = s.Status == types.ServiceStatusRunning || s.Status == types.ServiceStatusOperationInProgress
		if s.Status == types.ServiceStatusOperationInProgress {
			d.Unstoppable = "App Runner is changing it; park it once that is over"
		}
		d.Alias(ref.DNSName(s.ServiceUrl))
		d.CalledInText(val.Str(s.ServiceUrl))
		if s.Status == types.ServiceStatusPaused {
			d.Waste("it is paused", "someone may mean to resume it")
		}
		if s.Status == types.ServiceStatusDeleteFailed {
			d.Failed = "App Runner could not delete it"
		}
	},
	Price: func(s types.Service) kind.Cost {
		if s.Status != types.ServiceStatusRunning {
			return kind.Cost{}
		}
		megabytes, err := strconv.ParseFloat(val.Str(val.Of(s.InstanceConfiguration).Memory), 64)
		return kind.Cost{USD: priceGB * megabytes / 1024, Unknown: err != nil}
	},
	Billed: kind.Billed(kind.Uncounted("AppRunner-Provisioned-GB-hours"), kind.Uncounted("AppRunner-AutomaticDeployment"),
		kind.Traffic("AppRunner-GB-hours"), kind.Traffic("AppRunner-vCPU-hours"), kind.Traffic("AppRunner-Build-mins")),
	Links: kind.All(
		kind.Blocks(ref.AppRunnerConnector, "EgressConfiguration.VpcConnectorArn", "{a} reaches its VPC through {b}",
			func(s types.Service) []string {
				return val.Strs(val.Of(val.Of(s.NetworkConfiguration).EgressConfiguration).VpcConnectorArn)
			},
			kind.Code("InvalidRequestException"), kind.SweepsB),
		kind.RunsUnder("InstanceRoleArn", func(s types.Service) []string {
			access := val.Of(val.Of(s.SourceConfiguration).AuthenticationConfiguration)
			return val.Strs(val.Of(s.InstanceConfiguration).InstanceRoleArn, access.AccessRoleArn)
		}),
		kind.Uses(ref.ECRRepository, "ImageIdentifier", "{a} runs an image from {b}", func(s types.Service) []string {
			return []string{ref.RepositoryURI(val.Str(val.Of(val.Of(s.SourceConfiguration).ImageRepository).ImageIdentifier))}
		}),
		kind.EncryptedWith("KmsKey", func(s types.Service) *string { return val.Of(s.EncryptionConfiguration).KmsKey }),
	),
	Mentions: func(s types.Service) []kind.Text {
		source := val.Of(s.SourceConfiguration)
		image := val.Of(val.Of(source.ImageRepository).ImageConfiguration)
		code := val.Of(val.Of(val.Of(source.CodeRepository).CodeConfiguration).CodeConfigurationValues)
		const variables, secrets = "RuntimeEnvironmentVariables", "RuntimeEnvironmentSecrets"
		return slices.Concat(kind.Texts(variables, image.RuntimeEnvironmentVariables), kind.Texts(secrets, image.RuntimeEnvironmentSecrets),
			kind.Texts(variables, code.RuntimeEnvironmentVariables), kind.Texts(secrets, code.RuntimeEnvironmentSecrets))
	},
	Mentioned: true,
	Activity: func(_ *graph.Resource, s types.Service) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/AppRunner",
			Dimensions: map[string]string{"ServiceName": val.Str(s.ServiceName), "ServiceID": val.Str(s.ServiceId)},
			Metrics:    []kind.Metric{{Name: "Requests", Noun: "request", SilentWhenIdle: true}}}
	},
	Delete: kind.Do((*apprunner.Client).DeleteService, func(s types.Service) *apprunner.DeleteServiceInput {
		return &apprunner.DeleteServiceInput{ServiceArn: s.ServiceArn}
	}),
	Park: kind.Switch[types.Service]{
		Off: kind.Do((*apprunner.Client).PauseService, func(s types.Service) *apprunner.PauseServiceInput {
			return val.When(s.Status == types.ServiceStatusRunning, apprunner.PauseServiceInput{ServiceArn: s.ServiceArn})
		}),
		On: kind.Do((*apprunner.Client).ResumeService, func(s types.Service) *apprunner.ResumeServiceInput {
			return val.When(s.Status == types.ServiceStatusRunning, apprunner.ResumeServiceInput{ServiceArn: s.ServiceArn})
		}),
	},
	Retag: retag,
	Watch: "apprunner list-services --query ServiceSummaryList[?ServiceArn=='{id}'&&Status!='DELETED'].ServiceId",
})
