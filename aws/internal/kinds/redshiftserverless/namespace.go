package redshiftserverless

import (
	"regexp"
	"time"

	serverless "github.com/aws/aws-sdk-go-v2/service/redshiftserverless"
	"github.com/aws/aws-sdk-go-v2/service/redshiftserverless/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type namespace = types.Namespace

var namespaces = kind.List[namespace]((*serverless.Client).ListNamespaces, &serverless.ListNamespacesInput{})

// roleARN extracts the ARN from a namespace's role entry, which looks like IamRole(applyStatus=in-sync, iamRoleArn=arn:...).
var roleARN = regexp.MustCompile(`arn:[^\s)]+`)

var _ = kind.Register(kind.Spec[namespace]{
	Kind: graph.Kind{Name: "redshift-namespace", Noun: "Redshift namespace", Indexed: true, Wait: 2 * time.Minute, Deadline: 2 * time.Hour,
		Snapshot: graph.SnapshotDefault},
	Known: kind.Known{ARNs: "redshift-serverless:namespace", Terraform: "aws_redshiftserverless_namespace",
		Stack: "AWS::RedshiftServerless::Namespace", Words: "redshiftserverlessnamespace"},
	List: namespaces,
	Tags: tags,
	Describe: func(d *kind.Draft, n namespace) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(n.NamespaceName), val.Str(n.NamespaceName), val.Str(n.NamespaceArn), val.Of(n.CreationDate)
		d.State(string(n.Status), "", "DELETING")
		d.Data = "its tables, and its recovery points"
		d.Suspect("it has no workgroup", "it may be kept for its data, or share that with another warehouse")
	},
	Price:  kind.Unpriced[namespace], // AWS does not report a namespace's size
	Billed: kind.Billed(kind.Uncounted("RMS:Serverless")),
	Links: kind.All(
		kind.RunsUnder("iamRoles", func(n namespace) []string { return val.Map(n.IamRoles, roleARN.FindString) }),
		kind.LockedBy("kmsKeyId", func(n namespace) *string { return n.KmsKeyId }),
		kind.EncryptedWith("adminPasswordSecretKmsKeyId", func(n namespace) *string { return n.AdminPasswordSecretKmsKeyId }),
	),
	Delete: kind.DoAll((*serverless.Client).DeleteNamespace, func(n namespace, snapshot string) []serverless.DeleteNamespaceInput {
		return []serverless.DeleteNamespaceInput{{NamespaceName: n.NamespaceName, FinalSnapshotName: val.When(snapshot != "", snapshot)}}
	}, nil),
	Retag: retag,
	Watch: "redshift-serverless get-namespace --namespace-name {id} --query namespace.namespaceName",
})
