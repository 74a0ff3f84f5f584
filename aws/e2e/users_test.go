package e2e

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

func TestWhatAConfigurationNamesByItsIDIsNoOrphan(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		named, loose := a.Address(nil), a.Address(nil)
		sim.Handle(a, func(*lambda.ListFunctionsInput) (*lambda.ListFunctionsOutput, error) {
			return &lambda.ListFunctionsOutput{Functions: []lambdatypes.FunctionConfiguration{{
				FunctionName: new("failover"), FunctionArn: new("arn:aws:lambda:us-east-1:123456789012:function:failover"),
				Environment: &lambdatypes.EnvironmentResponse{Variables: map[string]string{"ADDRESS": named}},
			}}}, nil
		})
		g := w.Scan()
		w.WantUsed(w.Find(g, named), "function failover")
		w.WantOrphan(w.Find(g, loose), "attached to nothing")

		a.Deny("sfn:*")
		if n := w.Find(w.Scan(), loose); n.Orphan != "" || !strings.Contains(n.Suspect, "states:ListStateMachines") {
			t.Errorf("with state machines unread, its orphan reason is %q, and its suspect reason %q", n.Orphan, n.Suspect)
		}
	})
}

func TestAServiceThatHasStartedSinceItsReviewStays(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		cluster := a.ECSCluster("shop", nil)
		service := a.ECSService(cluster, "web", a.TaskDefinition("web", nil), 0, nil, a.Subnet(a.VPC(nil), nil))
		plan := w.Plan(IDs(service))
		// Its tasks are not placed yet, so only its own description tells.
		sim.Handle(a, func(*ecs.ListTasksInput) (*ecs.ListTasksOutput, error) { return nil, nil })
		Must(ecs.NewFromConfig(a.Config()).UpdateService(t.Context(),
			&ecs.UpdateServiceInput{Cluster: &cluster, Service: &service, DesiredCount: new(int32(3))}))(t)
		_, err := w.Start(t.Context(), plan)
		if err == nil || !strings.Contains(err.Error(), "has started") {
			t.Errorf("got %v", err)
		}
	})
}

func TestARecordThatACertificateElsewhereNeedsIsNotSwept(t *testing.T) {
	t.Parallel()
	for _, twin := range []bool{false, true} {
		Simulate(t, func(t *testing.T, a *sim.Account, _ *World) {
			record := a.Record(a.Zone("example.com", "", nil), "_proof.example.com", "CNAME", "_x.acm-validations.aws")
			here := a.Certificate("example.com", doomed)
			cfg := a.Config()
			cfg.APIOptions = append(cfg.APIOptions, certificatesWithProof(here, twin))
			g := NewWorld(t, cfg).Scan()
			req := plan.Request{}.Of(Must(query.Select(g, Tagged("stack=old").Selection))(t))
			req.Sweep = true
			swept := slices.ContainsFunc(Must(plan.Make(g, req))(t).Items(), func(item graph.Item) bool { return item.ID == record })
			if swept == twin {
				t.Errorf("with a twin in another region: %t; swept: %t", twin, swept)
			}
		})
	}
}

// certificatesWithProof gives every certificate the same validation record, and with twin lists one in every region.
func certificatesWithProof(arn string, twin bool) func(*middleware.Stack) error {
	step := middleware.InitializeMiddlewareFunc("Proof",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
			middleware.InitializeOutput, middleware.Metadata, error,
		) {
			var result middleware.InitializeOutput
			switch in.Parameters.(type) {
			case *acm.DescribeCertificateInput:
				proof := &acmtypes.ResourceRecord{Name: new("_proof.example.com."), Type: "CNAME", Value: new("_x.acm-validations.aws.")}
				result.Result = &acm.DescribeCertificateOutput{Certificate: &acmtypes.CertificateDetail{CertificateArn: &arn,
					DomainName: new("example.com"), DomainValidationOptions: []acmtypes.DomainValidation{{ResourceRecord: proof}}}}
			case *acm.ListCertificatesInput:
				listed := UnlessDeleted(!twin && api.RegionOf(ctx) != "us-east-1", acmtypes.CertificateSummary{CertificateArn: &arn})
				result.Result = &acm.ListCertificatesOutput{CertificateSummaryList: listed}
			default:
				return next.HandleInitialize(ctx, in)
			}
			return result, middleware.Metadata{}, nil
		})
	return func(stack *middleware.Stack) error { return stack.Initialize.Add(step, middleware.After) }
}

func TestAnUnreadDetailOfANewerKindLeavesItUnknown(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Alter = func(called api.Operation, _, _ any) error {
		if called.Name == "GetTables" {
			return &smithy.GenericAPIError{Code: "AccessDeniedException"}
		}
		return nil
	}
	g := m.Scan()
	databases := val.Where(g.Nodes, func(n *graph.Node) bool { return n.Kind == "glue-database" })
	if databases[0].Unread == "" || len(g.Inventory.Gaps) > 0 {
		t.Errorf("with its tables unread it is %s, and the gaps are %v", databases[0].State, g.Inventory.Gaps)
	}
}

func TestTheOrganisationsTrailHoldsABucketInAMember(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Add(`{replies: [{cloudtrail.DescribeTrails: {TrailList: [
		{Name: all, TrailARN: "arn:aws:cloudtrail:eu-west-1:210987654321:trail/all", HomeRegion: eu-west-1, S3BucketName: app-bucket}]}}]}`)
	m.WantUsed(m.Find(m.Scan(), "app-bucket", "s3-bucket"), "trail all of the organisation")
}
