package e2e

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// onReplies runs a subtest on withReplies, with a clock that jumps over waits.
func onReplies(t *testing.T, name string, replies []string, test func(*testing.T, *Modelled)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, func(t *testing.T) { test(t, withReplies(t, replies...)) })
	})
}

func TestAHolderComesWithItsCommand(t *testing.T) {
	t.Parallel()
	const zone = `{Id: ZSUBJECT, Name: subject.}`
	for command, replies := range map[string][]string{
		`aws ds unshare-directory --directory-id subject --unshare-target '{"Id":"111122223333","Type":"ACCOUNT"}' --region us-east-1`: {
			`{directoryservice.DescribeDirectories: {DirectoryDescriptions: [{DirectoryId: subject, Type: MicrosoftAD}]}}`,
			`{directoryservice.DescribeSharedDirectories: {SharedDirectories: [{SharedAccountId: "111122223333"}]}, when: subject}`},
		"aws ds remove-region --directory-id subject --region eu-west-1": {
			`{directoryservice.DescribeDirectories: {DirectoryDescriptions: [{DirectoryId: subject,
      RegionsInfo: {AdditionalRegions: [eu-west-1]}}]}}`},
		"aws route53 disable-hosted-zone-dnssec --hosted-zone-id ZSUBJECT && " +
			"aws route53 deactivate-key-signing-key --hosted-zone-id ZSUBJECT --name 'a b' && " +
			"aws route53 delete-key-signing-key --hosted-zone-id ZSUBJECT --name 'a b'": {
			`{route53.ListHostedZones: {HostedZones: [` + zone + `]}}`, `{route53.GetHostedZone: {HostedZone: ` + zone + `}, when: ZSUBJECT}`,
			`{route53.GetDNSSEC: {Status: {ServeSignature: SIGNING}, KeySigningKeys: [{Name: a b, Status: ACTIVE}]}, when: ZSUBJECT}`},
		"for id in $(aws vpc-lattice list-service-network-resource-associations --service-network-identifier sn-9 --region us-east-1 " +
			"--query 'items[].id' --output text); do aws vpc-lattice delete-service-network-resource-association --region us-east-1 " +
			`--service-network-resource-association-identifier "$id"; done`: {
			`{vpclattice.ListServiceNetworks: {Items: [{Id: sn-9, Name: subject, NumberOfAssociatedResourceConfigurations: 2,
      Arn: "arn:aws:vpc-lattice:us-east-1:123456789012:servicenetwork/sn-9"}]}}`},
		"Run: aws backup delete-backup-vault-access-policy --backup-vault-name subject --region us-east-1": {
			`{backup.ListBackupVaults: {BackupVaultList: [{BackupVaultName: subject, BackupVaultArn: subject}]}}`,
			`{backup.GetBackupVaultAccessPolicy: {
      Policy: '{"Statement": {"Effect": "Deny", "Principal": "*", "Action": "backup:DeleteBackupVault"}}'},
      when: subject}`},
		"(up to 24 hours). Run: aws ec2 disable-image-deregistration-protection --image-id ami-0000beef --region us-east-1": {
			`{ec2.DescribeImages: {Images: [{ImageId: ami-0000beef, Name: subject, DeregistrationProtection: enabled-with-cooldown}]}}`},
		`policy trial-1 of distribution E1APP has it as its staging distribution; remove the policy. Run: ` +
			`aws cloudfront update-distribution --id E1APP`: {
			`{cloudfront.ListDistributions: {DistributionList: {Items: [{Id: subject, DomainName: next.cloudfront.net, Staging: true,
      ARN: "arn:aws:cloudfront::123456789012:distribution/subject"}]}}}`,
			`{cloudfront.GetDistributionConfig: {DistributionConfig: {ContinuousDeploymentPolicyId: trial-1}}, when: E1APP}`,
			`{cloudfront.ListContinuousDeploymentPolicies: {ContinuousDeploymentPolicyList: {Items: [{ContinuousDeploymentPolicy: {Id: trial-1,
      ContinuousDeploymentPolicyConfig: {StagingDistributionDnsNames: {Items: [next.cloudfront.net]}}}}]}}}`},
	} {
		onReplies(t, command[:40], replies, func(t *testing.T, m *Modelled) {
			m.WantHeld(m.Plan(IDs("subject").Allowing(graph.Consents...)), "", command)
		})
	}
}

func TestWhatNoKindCoversComesWithItsCommand(t *testing.T) {
	t.Parallel()
	const (
		stack     = `{StackName: subject, StackId: subject/1, StackStatus: DELETE_FAILED}`
		connector = "arn:aws:kafkaconnect:us-east-1:123456789012:connector/sink/11111111-2222-4333-8444-555555555555-2"
		branch    = "arn:aws:amplify:us-east-1:123456789012:apps/d1/branches/main"
	)
	onReplies(t, "a stack's member and a tagged resource", []string{
		`{cloudformation.DescribeStacks: {Stacks: [` + stack + `]}}`,
		`{cloudformation.ListStackResources: {StackResourceSummaries: [{LogicalResourceId: Group, PhysicalResourceId: "a;b",
      ResourceType: "AWS::Athena::WorkGroup", ResourceStatus: DELETE_FAILED}]}, when: subject/1}`,
		`{resourcegroupstaggingapi.GetResources: {ResourceTagMappingList: [{ResourceARN: "` + connector + `", Tags: [{Key: a, Value: b}]},
      {ResourceARN: "` + branch + `", Tags: [{Key: a, Value: b}]}]}}`,
	}, func(t *testing.T, m *Modelled) {
		g := m.Scan()
		failed := m.Find(g, "subject")
		const want = "Run: aws athena delete-work-group --work-group 'a;b' --recursive-delete-option --region us-east-1"
		if !slices.ContainsFunc(failed.Remarks(), func(r string) bool { return strings.HasSuffix(r, want) }) || failed.State != graph.Ready {
			t.Errorf("the stack is %s, with the remarks %q", failed.State, failed.Remarks())
		}
		m.WantBlocked(m.Find(g, connector), "delete-resource --type-name AWS::KafkaConnect::Connector --identifier "+connector)
		if said := Explanation(m.Find(g, branch)); !strings.HasSuffix(said, "delete it through amplify") {
			t.Errorf("a child's ARN must not lead to its parent's delete: %s", said)
		}
	})
}

func TestAnotherServicesInterfaceIsNamed(t *testing.T) {
	t.Parallel()
	for want, fields := range map[string]string{
		"Bedrock AgentCore (no description)": `InterfaceType: agentic_ai`,
		"(up to 8 hours)":                    `TagSet: [{Key: AmazonBedrockAgentCoreManaged, Value: "true"}]`,
		"aws kafkaconnect list-connectors":   `Description: DO NOT DELETE - AWS Kafka Connect ENI for glue-sink`,
		"in use by AmazonNovelty":            `TagSet: [{Key: AmazonNoveltyManaged, Value: "true"}], Description: Do not delete`,
		"in use by Amazon Novelty (":         `Description: "[DO NOT DELETE] ENI managed by Amazon Novelty for my-glue-job"`,
		"in use by AWS Novelty (":            `Description: "Do not modify: AWS Novelty network interface for x"`,
		"in use by CodeBuild":                `RequesterId: "AROAEXAMPLEEXAMPLE:AWSCodeBuild-1234"`,
		"an AWS service (DO NOT DELETE)":     `Description: DO NOT DELETE`,
		"Workspace --identifier g-1":         `Description: "For arn:aws:grafana:us-east-1:1:workspace/g-1."`,
	} {
		eni := `{ec2.DescribeNetworkInterfaces: {NetworkInterfaces: [{NetworkInterfaceId: eni-0000beef, Status: in-use, ` + fields + `}]}}`
		onReplies(t, want, []string{eni}, func(_ *testing.T, m *Modelled) { m.WantBlocked(m.Find(m.Scan(), "eni-0000beef"), want) })
	}
}

func TestAnEndpointsOnlyPossibleMakerIsNamedInANarrowLook(t *testing.T) {
	t.Parallel()
	onReplies(t, "a proxy", []string{
		`{ec2.DescribeVpcEndpoints: {VpcEndpoints: [{VpcEndpointId: vpce-0000beef, VpcId: vpc-00000001, RequesterManaged: true,
      SubnetIds: [subnet-0000beef], Groups: [{GroupId: sg-0000beef}]}]}}`,
		`{rds.DescribeDBProxies: {DBProxies: [
      {DBProxyName: near, DBProxyArn: near, VpcSubnetIds: [subnet-0000beef], VpcSecurityGroupIds: [sg-0000beef]},
      {DBProxyName: apart, DBProxyArn: apart, VpcSubnetIds: [subnet-0000beef], VpcSecurityGroupIds: [sg-0000f00d]}]}}`,
	}, func(t *testing.T, m *Modelled) {
		item := m.Find(m.Scan(), "vpce-0000beef").Item()
		g := graph.Build(Must(m.Session.Look(t.Context(), []graph.Item{item}, graph.ForReview))(t), graph.Settings{})
		m.WantBlocked(g.Node(item.Key), "database proxy near is the only possible maker")
	})
}

func TestAHolderThatOneCallRemovesIsAStep(t *testing.T) {
	t.Parallel()
	for subject, want := range map[string][]string{
		"arn:aws:eks:us-east-1:123456789012:cluster/spare": {"eks-capability", "eks-cluster"},
		"votes-west":  {"global-datastore-member", "cache-replication-group"},
		"fs-0000c0b1": {"efs-replication", "efs-file-system"},
		"arn:aws:sagemaker:us-east-1:123456789012:endpoint/ranker": {"sagemaker-component", "sagemaker-endpoint"},
	} {
		onReplies(t, want[0], []string{`{s3.ListBuckets: {}}`}, func(t *testing.T, m *Modelled) {
			p := m.Plan(IDs(subject).WithSubtree().Allowing(graph.Data, graph.Breakage))
			at := func(kind string) int {
				return slices.IndexFunc(p.Steps, func(s plan.Step) bool { return s.Kind == kind })
			}
			if !p.Runnable() || at(want[0]) < 0 || at(want[1]) < 0 || !slices.Contains(p.Steps[at(want[1])].After, p.Steps[at(want[0])].Key) {
				t.Errorf("want %q in turn: %+v\n%s", want, p.Steps, Holds(p))
			}
		})
	}
}

func TestACapabilityWhoseTagsAreUnreadHoldsItsCluster(t *testing.T) {
	t.Parallel()
	onReplies(t, "denied", []string{`{s3.ListBuckets: {}}`}, func(_ *testing.T, m *Modelled) {
		m.Alter = func(called api.Operation, _, _ any) error {
			if called.Name == "DescribeCapability" {
				return &smithy.GenericAPIError{Code: "AccessDenied"}
			}
			return nil
		}
		order := IDs("arn:aws:eks:us-east-1:123456789012:cluster/spare").WithSubtree().Allowing(graph.Consents...)
		m.WantHeld(m.Plan(order), "", "aws eks delete-capability --capability-name gitops --cluster-name spare --region us-east-1")
	})
}

func TestADeleteFirstRemovesWhatAWSWouldRefuseItFor(t *testing.T) {
	t.Parallel()
	const service = `{servicediscovery.ListServices: {Services: [{Id: subject, Arn: subject}]}, when: ns-1}`
	for name, c := range map[string]struct {
		consent graph.Consent
		writes  string
		replies []string
	}{
		"a share": {graph.Breakage, "RevokeSnapshotAccess DeleteClusterSnapshot", []string{
			`{redshift.DescribeClusterSnapshots: {Snapshots: [{SnapshotIdentifier: subject,
      AccountsWithRestoreAccess: [{AccountId: "111122223333"}]}]}}`}},
		"a job run": {graph.Breakage, "CancelJobRun StopApplication DeleteApplication", []string{
			`{emrserverless.ListApplications: {Applications: [{Id: subject}]}}`,
			`{emrserverless.GetApplication: {Application: {ApplicationId: subject, Name: subject, State: STARTED}}, when: subject}`,
			`{emrserverless.GetApplication: {Application: {ApplicationId: subject, State: STOPPED}}, when: subject, after: StopApplication}`,
			`{emrserverless.ListJobRuns: {JobRuns: [{Id: job-1}]}, when: subject}`,
			`{emrserverless.ListJobRuns: {}, when: subject, after: CancelJobRun}`}},
		"an instance of an ECS service that has gone": {"", "DeregisterInstance DeleteService", []string{service,
			`{servicediscovery.ListInstances: {Instances: [{Id: task, Attributes: {ECS_CLUSTER_NAME: old, ECS_SERVICE_NAME: cart}}]},
      when: subject}`,
			`{servicediscovery.ListInstances: {}, when: subject, after: DeregisterInstance}`}},
	} {
		onReplies(t, name, c.replies, func(t *testing.T, m *Modelled) {
			g := m.Scan()
			g = g.Inspected(t.Context(), m.Session, []*graph.Node{m.Find(g, "subject")}, graph.ForReview)
			n := m.Find(g, "subject")
			if n.Busy == "" || n.State != graph.Ready || (n.Breaks != "") != (c.consent == graph.Breakage) {
				t.Errorf("it is %s, is busy with %q, and breaks %q", n.State, n.Busy, n.Breaks)
			}
			m.Alter = func(called api.Operation, _, _ any) error {
				if strings.HasSuffix(c.writes, " "+called.Name) {
					return &smithy.GenericAPIError{Code: "AccessDenied"} // the replies would go on listing it
				}
				return nil
			}
			run := Must(m.Start(t.Context(), m.Plan(IDs("subject").Allowing(graph.Data, graph.Breakage))))(t)
			run.Wait()
			if sent := strings.Join(val.Map(m.Writes(), func(w Written) string { return w.Name }), " "); sent != c.writes {
				t.Errorf("it sent %s, want %s", sent, c.writes)
			}
		})
	}
}

func TestTheVaultOfEFSIsShownAndKept(t *testing.T) {
	t.Parallel()
	const vault = "aws/efs/automatic-backup-vault"
	onReplies(t, "vault", []string{`{backup.ListBackupVaults: {BackupVaultList: [{BackupVaultName: ` + vault + `, BackupVaultArn: efs}]}}`},
		func(_ *testing.T, m *Modelled) {
			m.WantHeld(m.Plan(IDs(vault).Allowing(graph.Consents...)), "", "EFS made it")
		})
}

func TestACarrierGatewayHoldsItsVPC(t *testing.T) {
	t.Parallel()
	onReplies(t, "with and without --blockers", []string{
		`{ec2.DescribeVpcs: {Vpcs: [{VpcId: vpc-0000beef}]}}`,
		`{ec2.DescribeCarrierGateways: {CarrierGateways: [{CarrierGatewayId: cagw-0000beef, VpcId: vpc-0000beef, State: available}]}}`,
	}, func(t *testing.T, m *Modelled) {
		const command = "aws ec2 delete-carrier-gateway --carrier-gateway-id cagw-0000beef"
		ask := IDs("vpc-0000beef").Allowing(graph.Consents...)
		m.WantHeld(m.Plan(ask), "", command)
		ask.Blockers = true
		if p := m.Plan(ask); len(p.Uncleared) != 1 || !strings.Contains(p.Uncleared[0].Reason, command) {
			t.Errorf("not cleared: %+v", p.Uncleared)
		}
	})
}
