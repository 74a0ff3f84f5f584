package billing

import (
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/tags"
)

// billedAs has CloudFormation's services for the names on the bill that do not lead to them all. A service that is found neither here
// nor by its name has no kinds or types, so its lines are unexplained.
var billedAs = map[string]string{
	"Certificate Manager":                      "CertificateManager ACMPCA",
	"Cloud Map":                                "ServiceDiscovery",
	"Cloud WAN":                                "NetworkManager",
	"CloudWatch":                               "CloudWatch Logs Synthetics RUM InternetMonitor EC2", // EC2 for its flow logs
	"CloudWatch Events":                        "Events Scheduler Pipes",
	"Database Migration Service":               "DMS",
	"DocumentDB":                               "DocDB DocDBElastic",
	"DynamoDB Accelerator":                     "DAX",
	"EC2 Container Registry":                   "ECR",
	"Elastic Compute Cloud":                    "EC2",
	"Elastic Container Registry":               "ECR",
	"Elastic Container Service":                "ECS",
	"Elastic Container Service for Kubernetes": "EKS",
	"Elastic File System":                      "EFS",
	"Elastic Kubernetes Service":               "EKS",
	"Elastic MapReduce":                        "EMR EMRServerless EMRContainers",
	"EventBridge":                              "Events Scheduler Pipes",
	"Key Management Service":                   "KMS",
	"Managed Grafana":                          "Grafana",
	"Managed Service for Apache Flink":         "KinesisAnalyticsV2",
	"Managed Service for Prometheus":           "APS",
	"Managed Streaming for Apache Kafka":       "MSK KafkaConnect",
	"Managed Workflows for Apache Airflow":     "MWAA",
	"Neptune":                                  "Neptune NeptuneGraph",
	"OpenSearch Service":                       "OpenSearchService OpenSearchServerless OSIS",
	"Private Certificate Authority":            "ACMPCA",
	"Q":                                        "QBusiness",
	"Redshift":                                 "Redshift RedshiftServerless",
	"Relational Database Service":              "RDS",
	"Route 53":                                 "Route53 Route53Resolver Route53Profiles Route53RecoveryControl",
	"Simple Email Service":                     "SES",
	"Simple Notification Service":              "SNS",
	"Simple Queue Service":                     "SQS",
	"Simple Storage Service":                   "S3 S3Express S3Tables S3Vectors",
	"Systems Manager":                          "SSM",
	"Virtual Private Cloud":                    "EC2 VpcLattice",
	"VPC":                                      "EC2 VpcLattice",
}

var brand = regexp.MustCompile(`^(Amazon|AWS) ?(Elemental )?`)

// servicesOf returns CloudFormation's services for a name on the bill. It drops words from the end until one is known, as in
// "AWS Transfer Family" or "EC2 - Other".
func servicesOf(name string) []string {
	words := strings.Fields(brand.ReplaceAllString(name, ""))
	for ; len(words) > 0; words = words[:len(words)-1] {
		start := strings.Join(words, " ")
		if known := billedAs[start]; known != "" {
			return strings.Fields(known)
		}
		if found := cftypes.Services(start); found != nil {
			return found
		}
	}
	return nil
}

// identify gives a line its service's IAM prefixes. If no kind declares it, it also gets the types that could cause it.
func identify(l *graph.BillLine) {
	l.Services = servicesOf(l.Service)
	// A service's name is often its prefix, which finds those that the table of types lacks, such as CloudHSM.
	l.Prefixes = val.Map(append([]string{brand.ReplaceAllString(l.Service, "")}, l.Services...), tags.Squeeze)
	for _, t := range cftypes.Of(l.Services...) {
		l.Prefixes = append(l.Prefixes, t.IAM)
	}
	l.Prefixes = val.Union(val.Where(l.Prefixes, func(prefix string) bool { return prefix != "" }))
	if len(l.Causes(kind.Infos())) == 0 && !l.IsTraffic() {
		l.Types = val.Map(suspectsFor(l), func(t *cftypes.Type) string { return t.Name })
	}
}

// suspectsFor returns the types that a usage type names, as DashboardsUsageHour does a Dashboard. If there are none, it returns the
// main types of the services that have no kind. A service that has kinds is too wide for that: EC2 has a hundred types.
func suspectsFor(l *graph.BillLine) []*cftypes.Type {
	usage := tags.Squeeze(l.Usage())
	product, _, _ := strings.Cut(strings.ReplaceAll(l.Usage(), ":", "-"), "-")
	all := cloudcontrol.ListableOf(l.Services...)
	named := val.Where(all, func(t *cftypes.Type) bool {
		noun := tags.Squeeze(t.Noun())
		return strings.Contains(usage, noun) || len(product) > len("Usage") && strings.HasPrefix(noun, tags.Squeeze(product))
	})
	kindless := val.Where(l.Services, func(service string) bool {
		return !slices.ContainsFunc(cftypes.Of(service), func(t *cftypes.Type) bool { return t.Kind() != "" })
	})
	if len(named) > 0 && len(kindless) < len(l.Services) {
		return named
	}
	return val.Where(all, func(t *cftypes.Type) bool {
		return slices.Contains(named, t) || t.Parent.Type == "" && slices.Contains(kindless, t.Service())
	})
}
