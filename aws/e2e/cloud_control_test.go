package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
	"github.com/aws/smithy-go"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const (
	looseGroup   = "sg-0000000000000c0c1"
	looseAddress = "eipalloc-0000000000000c0c2"
	buildSetup   = "AWS::ImageBuilder::InfrastructureConfiguration"
	weeklyBuild  = "arn:aws:imagebuilder:us-east-1:123456789012:infrastructure-configuration/weekly"
)

// registry is an account with a loose group and a loose address, and Cloud Control's view of it.
type registry struct {
	*Modelled
	things map[string]map[string]string // properties by identifier, by the type's name followed by the model that its listing needs
	fails  func(call, typeName string) error

	mu    sync.Mutex
	calls []string
}

func newRegistry(t *testing.T, replies ...string) *registry {
	r := &registry{things: map[string]map[string]string{}, fails: func(_, _ string) error { return nil }}
	r.Modelled = withReplies(t, append(replies,
		`{ec2.DescribeSecurityGroups: {SecurityGroups: [{GroupId: `+looseGroup+`, GroupName: image-builds}]}}`,
		`{ec2.DescribeAddresses: {Addresses: [{AllocationId: `+looseAddress+`, PublicIp: 198.51.100.77}]}}`)...)
	r.Withdraw(slices.Collect(maps.Keys(Must(LoadFixtures())(t)))...)
	r.Alter = r.answer
	return r
}

func (r *registry) answer(called api.Operation, in, out any) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch in := in.(type) {
	case *cloudcontrol.ListResourcesInput:
		r.calls = append(r.calls, "list "+*in.TypeName)
		for id := range r.things[*in.TypeName+val.Str(in.ResourceModel)] {
			listed := &out.(*cloudcontrol.ListResourcesOutput).ResourceDescriptions
			*listed = append(*listed, types.ResourceDescription{Identifier: &id})
		}
		return r.fails(called.Name, *in.TypeName)
	case *cloudcontrol.GetResourceInput:
		r.calls = append(r.calls, "get "+*in.Identifier)
		for listing, things := range r.things {
			if properties, ok := things[*in.Identifier]; ok && strings.HasPrefix(listing, *in.TypeName) {
				out.(*cloudcontrol.GetResourceOutput).ResourceDescription = &types.ResourceDescription{Properties: &properties}
				return r.fails(called.Name, *in.TypeName)
			}
		}
		return &smithy.GenericAPIError{Code: "ResourceNotFoundException"}
	}
	return nil
}

func (r *registry) vetted() *graph.Graph {
	g := r.Scan()
	return g.Vet(r.T.Context(), r.Session, g.Unvetted(), graph.Vetting{})
}

func (r *registry) wantOrphans(g *graph.Graph, group, address bool) {
	r.T.Helper()
	for id, want := range map[string]bool{looseGroup: group, looseAddress: address} {
		if n := r.Find(g, id); (n.Orphan != "") != want {
			r.T.Errorf("%s: orphan %q, suspect %q; want an orphan: %v", id, n.Orphan, n.Suspect, want)
		}
	}
}

func roleTrusting(path, service string) string {
	return fmt.Sprintf(`{iam.GetAccountAuthorizationDetails: {RoleDetailList: [{RoleName: for-%[2]s, Path: %[1]q,
      Arn: "arn:aws:iam::123456789012:role%[1]sfor-%[2]s",
      AssumeRolePolicyDocument: '{"Statement": {"Effect": "Allow", "Principal": {"Service": "%[2]s.amazonaws.com"}}}'}]}}`, path, service)
}

func taggedARN(arn string) string {
	return fmt.Sprintf(`{resourcegroupstaggingapi.GetResources: {
      ResourceTagMappingList: [{ResourceARN: %q, Tags: [{Key: a, Value: b}]}]}}`, arn)
}

// stackWith takes each member's type and physical id.
func stackWith(members ...string) string {
	var rows []string
	for pair := range slices.Chunk(members, 2) {
		rows = append(rows, fmt.Sprintf(`{LogicalResourceId: M%d, ResourceType: %q, PhysicalResourceId: %q}`, len(rows), pair[0], pair[1]))
	}
	return `{cloudformation.DescribeStacks: {Stacks: [{StackName: tools, StackStatus: CREATE_COMPLETE,
      StackId: "arn:aws:cloudformation:us-east-1:123456789012:stack/tools/1"}]}}
  - {cloudformation.GetTemplate: {TemplateBody: "{}"}, when: stack/tools/}
  - {cloudformation.ListStackResources: {StackResourceSummaries: [` + strings.Join(rows, ", ") + `]}, when: stack/tools/}`
}

const inLooseGroup = `{"Name": "weekly", "SecurityGroupIds": ["` + looseGroup + `"], "Description": "hunter2"}`

func TestEachTraceOfAServiceLeadsToItsUsers(t *testing.T) {
	t.Parallel()
	for name, trace := range map[string]string{
		"a role":                roleTrusting("/", "imagebuilder"),
		"a service-linked role": roleTrusting("/aws-service-role/imagebuilder.amazonaws.com/", "imagebuilder"),
		"a tag":                 taggedARN("arn:aws:imagebuilder:us-east-1:123456789012:image-recipe/base/1.0.0"),
		"a stack":               stackWith("AWS::ImageBuilder::Component", "patches"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry(t, trace)
			r.things[buildSetup] = map[string]string{weeklyBuild: inLooseGroup}
			g := r.vetted()
			r.wantOrphans(g, false, true)
			r.WantUsed(r.Find(g, looseGroup), buildSetup+" weekly")
			if stored := Must(json.Marshal(g.Inventory))(t); strings.Contains(string(stored), "hunter2") {
				t.Error("a property was stored")
			}
			if p := r.Plan(IDs(looseGroup)); p.Runnable() || !strings.Contains(Holds(p), "weekly") {
				t.Errorf("a delete by id is not held back by the user: %s", Holds(p))
			}
		})
	}
}

func TestWithoutATraceCloudControlIsNotAsked(t *testing.T) {
	t.Parallel()
	replies := []string{taggedARN("arn:aws:ec2:us-east-1:123456789012:security-group/" + looseGroup)}
	for _, service := range []string{"support", "trustedadvisor", "organizations", "sso"} {
		replies = append(replies, roleTrusting("/aws-service-role/"+service+".amazonaws.com/", service))
	}
	r := newRegistry(t, replies...)
	r.wantOrphans(r.vetted(), true, true)
	if len(r.calls) > 0 {
		t.Errorf("it was asked: %v", r.calls)
	}
}

func TestATypeThatCannotBeReadCastsDoubtOnlyOnWhatItCanName(t *testing.T) {
	t.Parallel()
	const (
		handler = buildSetup + " Handler returned status FAILED: "
		remedy  = "unsnarl policy --service imagebuilder"
	)
	for name, c := range map[string]struct{ call, code, message, blind string }{
		"a denied listing":   {"ListResources", "AccessDeniedException", handler + "Access denied", remedy},
		"a wrapped denial":   {"GetResource", "GeneralServiceException", "not authorized to perform: imagebuilder:GetComponent", remedy},
		"a secret's action":  {"GetResource", "AccessDeniedException", "not authorized to perform: kms:Decrypt", "kms:Decrypt, which"},
		"a failed read":      {"GetResource", "HandlerFailureException", "cannot parse hunter2", "HandlerFailureException"},
		"a failed listing":   {"ListResources", "InvalidRequestException", "something is wrong", "something is wrong"},
		"an unknown type":    {"ListResources", "TypeNotFoundException", "", ""},
		"no list handler":    {"ListResources", "UnsupportedActionException", "", ""},
		"no subscription":    {"ListResources", "GeneralServiceException", handler + "The key needs a subscription for the service", ""},
		"a parent is wanted": {"ListResources", "InvalidRequestException", "Missing or invalid ResourceModel property", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry(t, roleTrusting("/", "imagebuilder"))
			r.things[buildSetup] = map[string]string{weeklyBuild: "{}"}
			r.fails = func(call, typeName string) error {
				if call != c.call || typeName != buildSetup {
					return nil
				}
				return &smithy.GenericAPIError{Code: c.code, Message: c.message}
			}
			g := r.vetted()
			r.wantOrphans(g, c.blind == "", true)
			if line := graph.BlindLine(g.BlindSpots()); !strings.Contains(line, c.blind) || strings.Contains(line, "hunter2") {
				t.Errorf("the blind spots are %q, want %q", line, c.blind)
			}
			if p := r.Plan(IDs(looseGroup)); !p.Runnable() {
				t.Errorf("a delete by id is held back: %s", Holds(p))
			}
		})
	}
}

func TestThePolicyForBrowsingCoversTheServicesThatMostRolesTrust(t *testing.T) {
	t.Parallel()
	services := strings.Fields(`autoscaling cloudformation codebuild ec2 ecs ecs-tasks edgelambda eks eks-fargate-pods elasticloadbalancing
		events firehose lambda monitoring.rds ops.apigateway pipes scheduler states vpc-flow-logs`)
	r := newRegistry(t, val.Map(services, func(service string) string { return roleTrusting("/", service) })...)
	r.wantOrphans(r.vetted(), true, true)
	if !slices.Contains(r.calls, "list AWS::CodeBuild::Fleet") {
		t.Errorf("the calls are %v", r.calls)
	}
	browse, _ := aws.Actions()
	for _, call := range r.calls {
		for _, action := range cftypes.Named(strings.TrimPrefix(call, "list ")).Reads {
			if !slices.ContainsFunc(browse, func(granted string) bool { return strings.EqualFold(granted, action) }) {
				t.Errorf("to %s needs %s", call, action)
			}
		}
	}
}

func TestCloudControlIsDeniedOnlyOnce(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "imagebuilder"), roleTrusting("/", "ec2"), roleTrusting("/", "lambda"))
	r.fails = func(_, _ string) error {
		return &smithy.GenericAPIError{Code: "AccessDeniedException", Message: "not authorized to perform: cloudformation:ListResources"}
	}
	g := r.vetted()
	r.wantOrphans(g, false, true)
	if line := graph.BlindLine(g.BlindSpots()); len(r.calls) != 1 || !strings.Contains(line, "unsnarl policy --service imagebuilder prints") {
		t.Errorf("the calls are %v, and the blind spots %q", r.calls, line)
	}
}

func TestATypeIsListedUnderEachOfItsParents(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "deadline"))
	r.things["AWS::Deadline::Farm"] = map[string]string{"arn:aws:deadline:us-east-1:123456789012:farm/farm-1": `{"FarmId": "farm-1"}`}
	r.things[`AWS::Deadline::Fleet{"FarmId":"farm-1"}`] = map[string]string{"fleet-1": `{"Script": "join ` + looseGroup + `"}`}
	g := r.vetted()
	wantSuspect(t, r.Find(g, looseGroup), "fleet-1") // a fleet has no property for a group, so the link is weak
}

func TestAListingThatFailsWithoutAParentIsGivenOne(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "kendra"))
	r.things["AWS::Kendra::Index"] = map[string]string{"index-1": "{}"}
	r.things[`AWS::Kendra::DataSource{"IndexId":"index-1"}`] = map[string]string{"source-1|index-1": inLooseGroup}
	r.Alter = func(called api.Operation, in, out any) error {
		if in, ok := in.(*cloudcontrol.ListResourcesInput); ok && *in.TypeName == "AWS::Kendra::DataSource" && in.ResourceModel == nil {
			return &smithy.GenericAPIError{Code: "HandlerInternalFailureException"}
		}
		return r.answer(called, in, out)
	}
	r.WantUsed(r.Find(r.vetted(), looseGroup), "AWS::Kendra::DataSource weekly")
}

func TestATypeThatCannotBeListedMattersOnlyIfOneIsShown(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		trace, id string
		orphan    bool
	}{
		"nothing shows one":           {roleTrusting("/", "imagebuilder"), weeklyBuild, true},
		"a stack has it":              {stackWith(buildSetup, weeklyBuild), weeklyBuild, false},
		"it is tagged":                {taggedARN(weeklyBuild), weeklyBuild, false},
		"its tags outlive it":         {taggedARN(weeklyBuild), "another", true},
		"a stack has an unread type":  {stackWith("AWS::OpsWorksCM::Server", "chef"), "another", false},
		"a stack has a record of DNS": {stackWith("AWS::Route53::RecordSet", "www.example.com"), "another", true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRegistry(t, c.trace)
			r.things[buildSetup] = map[string]string{c.id: map[bool]string{true: inLooseGroup, false: "{}"}[c.id == weeklyBuild]}
			r.fails = func(call, _ string) error {
				if call == "ListResources" {
					return &smithy.GenericAPIError{Code: "UnsupportedActionException"}
				}
				return nil
			}
			r.wantOrphans(r.vetted(), c.orphan, true)
		})
	}
}

func TestAStacksOwnMemberDoesNotHoldItBack(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, stackWith(buildSetup, weeklyBuild, "AWS::EC2::SecurityGroup", looseGroup))
	r.things[buildSetup] = map[string]string{weeklyBuild: inLooseGroup}
	if p := r.Plan(IDs("tools").Allowing(graph.Data)); !p.Runnable() || Holds(p) != "" {
		t.Errorf("the stack is held back: %s", Holds(p))
	}
	if !slices.Contains(r.calls, "get "+weeklyBuild) {
		t.Errorf("the member was not read: %v", r.calls)
	}
}

func TestWhatASettingNamesIsUsedByItsWhole(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "rds"), `{rds.DescribeDBProxies: {DBProxies: [{DBProxyName: orders-pool, Status: available}]}}`)
	r.things["AWS::RDS::DBProxyEndpoint"] = map[string]string{
		"readers": `{"DBProxyName": "orders-pool", "VpcSecurityGroupIds": ["` + looseGroup + `"]}`}
	g := r.vetted()
	r.WantUsed(r.Find(g, looseGroup), r.Find(g, "orders-pool").Title())
	if p := r.Plan(IDs("orders-pool", looseGroup)); !p.Runnable() || Holds(p) != "" {
		t.Errorf("the proxy and its group are held back: %s", Holds(p))
	}
}

func TestWhatAWSOwnsIsNotRead(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "imagebuilder"))
	r.things["AWS::ImageBuilder::Component"] = map[string]string{"arn:aws:imagebuilder:us-east-1:aws:component/update/1.0.0/1": inLooseGroup}
	r.wantOrphans(r.vetted(), true, true)
	read := slices.ContainsFunc(r.calls, func(call string) bool { return strings.HasPrefix(call, "get ") })
	if read || !slices.Contains(r.calls, "list AWS::ImageBuilder::Component") {
		t.Errorf("the calls are %v", r.calls)
	}
}

func TestAUserWithItsTargetsNameDoesNotMakeThatNameAmbiguous(t *testing.T) {
	t.Parallel()
	r := newRegistry(t, roleTrusting("/", "codepipeline"))
	r.things["AWS::CodePipeline::Pipeline"] = map[string]string{
		"for-codepipeline": `{"Name": "for-codepipeline", "RoleArn": "arn:aws:iam::123456789012:role/for-codepipeline"}`}
	if p := r.Plan(IDs("for-codepipeline")); p.Runnable() || !strings.Contains(Holds(p), "AWS::CodePipeline::Pipeline") {
		t.Errorf("the role is not held back by its pipeline: %s", Holds(p))
	}
}
