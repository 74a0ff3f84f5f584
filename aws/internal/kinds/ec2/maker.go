package ec2

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/names"
)

// maker is the AWS service behind a network interface or a VPC endpoint that belongs to no resource of the scan.
type maker struct {
	name   string
	sign   string        // a pattern for what it writes in a description, a tag's key, a type or a requester
	serves string        // what of the service the interface is for
	list   string        // the AWS CLI's command that lists those
	linger time.Duration // how long an interface can outlast what it served, if that is more than usualLinger
	kinds  []ref.Kind    // its kinds that have interfaces or endpoints which do not name them
}

const usualLinger = time.Hour

// knownMakers adds advice to a name. A service that is missing here is still named, by makerIn.
var knownMakers = []maker{
	{name: "Bedrock AgentCore", sign: `AgentCore|agentic_ai`, serves: "agent runtime, browser or code interpreter",
		list: "bedrock-agentcore-control list-agent-runtimes", linger: 8 * time.Hour},
	{name: "MSK Connect", sign: `Kafka ?Connect|MSK ?Connect`, serves: "connector", list: "kafkaconnect list-connectors"},
	{name: "Managed Service for Apache Flink", sign: `Kinesis ?(Data )?Analytics|Flink`, serves: "application",
		list: "kinesisanalyticsv2 list-applications"},
	{name: "QuickSight", sign: `QuickSight`, serves: "VPC connection", list: "quicksight list-vpc-connections --aws-account-id ACCOUNT"},
	{name: "WorkSpaces", sign: `WorkSpaces`, serves: "WorkSpace or pool", list: "workspaces describe-workspaces"},
	{name: "DAX", sign: `\bDAX\b`, serves: "cluster", list: "dax describe-clusters"},
	{name: "AppStream", sign: `AppStream`, serves: "fleet or image builder", list: "appstream describe-fleets"},
	{name: "DataSync", sign: `DataSync`, serves: "task", list: "datasync list-tasks"},
	{name: "Managed Grafana", sign: `Grafana`, serves: "workspace", list: "grafana list-workspaces"},
	{name: "Managed Service for Prometheus", sign: `Prometheus|scraper`, serves: "scraper", list: "amp list-scrapers"},
	{name: "CodeConnections", sign: `codestar.connections|CodeConnections`, serves: "host", list: "codeconnections list-hosts"},
	{name: "IoT Core", sign: `iot_rules|IoT`, serves: "rule destination", list: "iot list-topic-rule-destinations"},
	{name: "VPC Lattice", sign: `Lattice|resource.?gateway`, serves: "resource gateway", list: "vpc-lattice list-resource-gateways"},
	{name: "Verified Access", sign: `Verified ?Access`, serves: "endpoint", list: "ec2 describe-verified-access-endpoints"},
	{name: "Global Accelerator", sign: `global.?accelerator`, serves: "accelerator's endpoint in this subnet"},
	{name: "Directory Service", sign: `for directory d-`, serves: "directory"},
	{name: "an EKS pod", sign: `aws-k8s-branch-eni`, serves: "pod"},
	{name: "FSx", sign: `FSx`, serves: "file system or cache"},
	{name: "Glue", sign: `\bGlue|AWSGlue`, serves: "job run, crawl or session", kinds: []ref.Kind{ref.GlueConnection}},
	{name: "CodeBuild", sign: `CodeBuild`, serves: "build or fleet", kinds: []ref.Kind{ref.CodeBuildProject}},
	{name: "DMS", sign: `\bDMS`, serves: "replication", kinds: []ref.Kind{ref.DMSInstance}},
	{name: "SageMaker", sign: `SageMaker`, serves: "job, app or endpoint",
		kinds: []ref.Kind{ref.SageMakerDomain, ref.SageMakerEndpoint, ref.SageMakerNotebook}},
	{name: "RDS", sign: `\bRDS|AmazonRDS`, serves: "proxy or database", kinds: []ref.Kind{ref.DBProxy}},
	{name: "Redshift", sign: `Redshift`, serves: "endpoint", list: "redshift describe-endpoint-access",
		kinds: []ref.Kind{ref.RedshiftCluster, ref.RedshiftWorkgroup}},
	{name: "OpenSearch", sign: `OpenSearch|\bOSIS`, serves: "VPC endpoint or pipeline",
		kinds: []ref.Kind{ref.OpenSearchDomain, ref.OpenSearchEndpoint}},
	{name: "MWAA", sign: `MWAA|Airflow`, serves: "environment", kinds: []ref.Kind{ref.AirflowEnvironment}},
	{name: "Amazon MQ", sign: `Amazon ?MQ`, serves: "broker", kinds: []ref.Kind{ref.MQBroker}},
	{name: "Transfer Family", sign: `AWS ?Transfer`, serves: "server", kinds: []ref.Kind{ref.TransferServer}},
}

var signs = val.Map(knownMakers, func(m maker) *regexp.Regexp { return regexp.MustCompile(`(?i)` + m.sign) })

var (
	// signature matches a tag that a service puts on what it makes, such as AmazonMSKConnectManaged.
	signature = regexp.MustCompile(`^(\w+?)[-_]?Managed$`)
	// warning matches what a description says to the reader, and not about its maker.
	warning = regexp.MustCompile(`(?i)[\[(]?\b(please )?(do not|don't) (delete|modify|remove|detach)( or \w+)?\b[\])]?`)
	// author matches the service in "ENI managed by X for..." or in "X ENI for...".
	author = regexp.MustCompile(`\b(?i:managed|created|used) by ((?:[A-Z]\w* ?)+)` +
		`|^((?:[A-Z]\w* )+?)(?i:managed )?(?i:ENI|network interface)\b`)
	anARN = regexp.MustCompile(`arn:aws[\w-]*:[^\s,)\]]+`)
)

// signedBy returns the service that has signed a resource's tags, or "".
func signedBy(tags map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if match := signature.FindStringSubmatch(key); match != nil && strings.EqualFold(tags[key], "true") {
			return match[1]
		}
	}
	return ""
}

// makerIn names a maker by the first clue that is not empty. A description counts only if it has the form in which services write.
func makerIn(description string, clues ...string) maker {
	description = strings.TrimLeft(warning.ReplaceAllString(description, ""), " -:.,!")
	if match := author.FindStringSubmatch(description); match != nil {
		clues = append(clues, strings.TrimSpace(match[1]+match[2]))
	}
	clues = val.Where(clues, func(clue string) bool { return clue != "" && clue != "AWS" })
	// The rest of a description often has a name that someone chose, so it is the weakest clue.
	for _, clue := range append(slices.Clip(clues), val.Of(val.When(len(clues) == 0, description))) {
		if i := slices.IndexFunc(signs, func(sign *regexp.Regexp) bool { return sign.MatchString(clue) }); i >= 0 {
			return knownMakers[i]
		}
	}
	if len(clues) > 0 {
		return maker{name: clues[0]}
	}
	return maker{kinds: val.Flat(knownMakers, func(m maker) []ref.Kind { return m.kinds })}
}

func (n networkInterface) maker() maker {
	clues := []string{val.Str(val.Of(n.Operator).Principal), signedBy(kind.TagsOf(n))}
	// These values say how an interface is attached, not which service owns it.
	vague := []string{"interface", "amazon-aws", "branch", "trunk"}
	for _, clue := range []string{string(n.InterfaceType), val.Str(n.RequesterId), val.Str(val.Of(n.Attachment).InstanceOwnerId)} {
		isPrincipal := strings.HasPrefix(clue, "AIDA") || strings.HasPrefix(clue, "AROA")
		if strings.Trim(clue, "0123456789") != "" && !slices.Contains(vague, clue) && !isPrincipal {
			clues = append(clues, clue)
		}
	}
	m := makerIn(val.Str(n.Description), clues...)
	// A service that acts through a role often puts its name in the session's: AROA...:AWSCodeBuild-1234.
	if _, session, _ := strings.Cut(val.Str(n.RequesterId), ":"); m.name == "" {
		m = makerIn(session)
	}
	m.name = cmp.Or(m.name, "an AWS service")
	return m
}

func (n networkInterface) holdForMaker(d *kind.Draft) {
	m, description := n.maker(), val.Str(n.Description)
	d.Name = cmp.Or(d.Tags["Name"], d.ID+" of "+m.name)
	m.hold(d, "it is in use by "+m.name+" ("+cmp.Or(description, "no description")+"), and only that service can release it", description)
}

func holdEndpointForMaker(d *kind.Draft, e endpoint) {
	m := makerIn("", signedBy(d.Tags))
	m.name = cmp.Or(m.name, "the service behind "+val.Str(e.ServiceName))
	d.Name = d.ID + " (made by " + m.name + ")"
	m.hold(d, "it was made by "+m.name+", and AWS lets only its maker delete it", "")
}

// hold says both what to delete and how long to wait, since nothing shows whether what the interface served still exists.
func (m maker) hold(d *kind.Draft, reason, description string) {
	const thenWait = "; once that has gone, wait for AWS to remove this"
	served, linger := "the "+cmp.Or(m.serves, "resource")+" that it serves", cmp.Or(m.linger, usualLinger)
	out := kind.WaitFor("delete "+served+" (unsnarl history "+d.ID+" may show which)"+thenWait, linger)
	if arn := servedARN(d.Tags, description); arn != "" {
		reason += "; it names " + arn
		out = kind.RemovingARN(arn, kind.ByHand("delete that")).Then(thenWait).Taking(linger)
	} else if m.list != "" {
		list := kind.Words(strings.Fields(strings.Replace(m.list, "ACCOUNT", d.Account, 1))...)
		out = kind.Run("delete "+served+", which the command helps to find"+thenWait, list).Taking(linger)
	}
	d.HeldBy(m.name, "service", reason, out, m.kinds...)
}

// servedARN returns the one resource that a description or the tags name. Roles, stacks and kinds of the scan are only bystanders there.
func servedARN(tags map[string]string, description string) string {
	var found []string
	for _, value := range append(slices.Collect(maps.Values(tags)), description) {
		found = val.Union(found, val.Map(anARN.FindAllString(value, -1), func(arn string) string { return strings.TrimRight(arn, ".") }))
	}
	found = val.Where(found, func(arn string) bool {
		parsed, _ := names.ParseARN(arn)
		return names.KindOf(arn) == "" && !slices.Contains([]string{"iam", "sts", "resource-groups", "servicecatalog"}, parsed.Service)
	})
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
