package contract_test

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/api"
)

// Why a member that looks like a failure needs no api.FailsInPart.
const (
	aSetting = "it is a setting"
	ownState = "it says how the resource itself is doing, and nothing is left out"
)

// reviewedFailures accounts for each member by which a successful reply could say that it has left something out.
var reviewedFailures = map[string]string{
	"cloudcontrol.ProgressEvent.ErrorCode": "it tells why a delete failed, and the step fails with it",

	"cloudwatch.GetMetricDataOutput.Messages":           "a result whose StatusCode is not Complete is unread",
	"cloudwatch.MetricDataResult.Messages":              "a result whose StatusCode is not Complete is unread",
	"codebuild.BatchGetProjectsOutput.ProjectsNotFound": "those projects were deleted after they were listed",
	"glue.TableStatus.Error":                            "it is about a change to a view, and is given only on request",
	"glue.ViewValidation.Error":                         "it is about a change to a view, and is given only on request",
	"lambda.EnvironmentResponse.Error":                  "the function's environment is sealed",
	"lambda.FunctionCodeLocation.Error":                 "the function's image is unread",
	"lambda.ImageConfigResponse.Error":                  "the function's image settings are sealed",
	"lambda.RuntimeVersionConfig.Error":                 "it withholds only AWS's own runtime version",

	"lambda.EventSourceMappingConfiguration.FilterCriteriaError": "it withholds only a filter on events, which uses no resource",
	"lambda.GetFunctionOutput.TagsError":                         "tags are read with ListTags, which fails as a whole",

	"opensearchserverless.BatchGetCollectionOutput.CollectionErrorDetails":   "that collection is listed as unread",
	"opensearchserverless.BatchGetVpcEndpointOutput.VpcEndpointErrorDetails": "that endpoint is listed as unread",

	"cloudfront.DistributionConfig.CustomErrorResponses":  aSetting,
	"cloudfront.DistributionSummary.CustomErrorResponses": aSetting,
	"s3.GetBucketWebsiteOutput.ErrorDocument":             aSetting,
	"lambda.DestinationConfig.OnFailure":                  aSetting,

	"glue.EvaluateDataQuality.StopJobOnFailureOptions":           aSetting,
	"glue.EvaluateDataQualityMultiFrame.StopJobOnFailureOptions": aSetting,
	"wafv2.ResponseInspectionBodyContains.FailureStrings":        aSetting,
	"wafv2.ResponseInspectionHeader.FailureValues":               aSetting,
	"wafv2.ResponseInspectionJson.FailureValues":                 aSetting,
	"wafv2.ResponseInspectionStatusCode.FailureCodes":            aSetting,

	"ec2.FleetData.Errors":                                              ownState,
	"ec2.VpcEndpoint.LastError":                                         ownState,
	"emr.ClusterStatus.ErrorDetails":                                    ownState,
	"firehose.DatabaseSnapshotInfo.FailureDescription":                  ownState,
	"firehose.DeliveryStreamDescription.FailureDescription":             ownState,
	"firehose.DeliveryStreamEncryptionConfiguration.FailureDescription": ownState,
	"fsx.AdministrativeAction.FailureDetails":                           ownState,
	"fsx.Backup.FailureDetails":                                         ownState,
	"fsx.DataRepositoryAssociation.FailureDetails":                      ownState,
	"fsx.DataRepositoryConfiguration.FailureDetails":                    ownState,
	"fsx.FileSystem.FailureDetails":                                     ownState,
	"mwaa.LastUpdate.Error":                                             ownState,
	"workspaces.Workspace.ErrorCode":                                    ownState,
	"route53.HostedZoneFeatures.FailureReasons":                         ownState,
	"route53resolver.ResolverQueryLogConfigAssociation.Error":           ownState,
}

var looksLikeFailure = regexp.MustCompile(`Error|Failure|Failed|Unprocessed|Unsuccessful|NotFound|Denied|Omitted|Skipped|^Messages$`)

// reportsFailure is false for a mere string or number, such as a FailureReason, which is the resource's own state.
func reportsFailure(field reflect.StructField) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	compound := t.Kind() == reflect.Slice || t.Kind() == reflect.Map || t.Kind() == reflect.Struct && t.PkgPath() != "time"
	return field.Name == "Error" || field.Name == "ErrorCode" || compound && looksLikeFailure.MatchString(field.Name)
}

// failureMembers finds such members at any depth of some replies, but for those that api.FailsInPart deals with.
func failureMembers(replies []reflect.Type) map[string]bool {
	found, seen := map[string]bool{}, map[reflect.Type]bool{}
	var walk func(reflect.Type)
	walk = func(t reflect.Type) {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct || seen[t] {
			return
		}
		seen[t] = true
		for field := range t.Fields() {
			switch {
			case !field.IsExported():
			case !reportsFailure(field):
				walk(field.Type)
			case !api.ChecksParts(t):
				found[path.Base(strings.TrimSuffix(t.PkgPath(), "/types"))+"."+t.Name()+"."+field.Name] = true
			}
		}
	}
	for _, reply := range replies {
		walk(reply)
	}
	return found
}

func unreviewed(found map[string]bool) (faults []error) {
	for _, member := range slices.Sorted(maps.Keys(found)) {
		if reviewedFailures[member] == "" {
			faults = append(faults, fmt.Errorf("%s may say that something was left out: declare api.FailsInPart, or review it", member))
		}
	}
	return faults
}

// A reply can succeed and still leave out an item or a field. Unless its kind notices, what was left out seems not to exist.
func TestEveryFailureWithinAReplyHasBeenReviewed(t *testing.T) {
	t.Parallel()
	var replies []reflect.Type
	for called := range api.Outputs() {
		if called.Reads() {
			replies = append(replies, called.Output())
		}
	}
	found := failureMembers(replies)
	report(t, unreviewed(found)...)
	for member := range reviewedFailures {
		if !found[member] {
			t.Errorf("%s is reviewed, and is in no reply", member)
		}
	}
}

func TestAnUnreviewedFailureIsFound(t *testing.T) {
	t.Parallel()
	type item struct{ Error *string }
	type batch struct {
		Items           []item
		UnprocessedKeys []string
	}
	faults := unreviewed(failureMembers([]reflect.Type{reflect.TypeFor[batch]()}))
	wantFault(t, "batch.UnprocessedKeys", faults...)
	wantFault(t, "item.Error", faults...)
}
