package sim

type kind string

const (
	kVPC            kind = "vpc"
	kSubnet         kind = "subnet"
	kTable          kind = "route-table"
	kTableLink      kind = "route-table-association"
	kGateway        kind = "internet-gateway"
	kGatewayLink    kind = "internet-gateway-attachment"
	kNAT            kind = "nat-gateway"
	kAddress        kind = "elastic-ip"
	kAddressLink    kind = "elastic-ip-association"
	kInterface      kind = "network-interface"
	kGroup          kind = "security-group"
	kGroupRule      kind = "security-group-rule"
	kACL            kind = "network-acl"
	kACLLink        kind = "network-acl-association"
	kDHCP           kind = "dhcp-options"
	kInstance       kind = "instance"
	kVolume         kind = "volume"
	kSnapshot       kind = "snapshot"
	kImage          kind = "image"
	kKeyPair        kind = "key-pair"
	kTemplate       kind = "launch-template"
	kTemplateVer    kind = "launch-template-version"
	kClassic        kind = "classic-load-balancer"
	kBalancer       kind = "load-balancer"
	kListener       kind = "listener"
	kListenerRule   kind = "listener-rule"
	kTargetGroup    kind = "target-group"
	kTarget         kind = "target-registration"
	kCertificate    kind = "certificate"
	kCluster        kind = "ecs-cluster"
	kService        kind = "ecs-service"
	kTask           kind = "ecs-task"
	kTaskDefinition kind = "task-definition"
	kScalable       kind = "scalable-target"
	kScalingPolicy  kind = "scaling-policy"
	kLogGroup       kind = "log-group"
	kRole           kind = "iam-role"
	kInlinePolicy   kind = "inline-policy"
	kProfile        kind = "instance-profile"
	kProfileRole    kind = "instance-profile-role"
	kPolicy         kind = "iam-policy"
	kPolicyVersion  kind = "policy-version"
	kPolicyLink     kind = "role-policy-attachment"
	kZone           kind = "hosted-zone"
	kRecord         kind = "dns-record"
	kBucket         kind = "s3-bucket"
	kObject         kind = "object-version"
	kFunction       kind = "lambda-function"
	kQueue          kind = "sqs-queue"
	kAPI            kind = "http-api"
	kRule           kind = "event-rule"
	kRuleTarget     kind = "event-target"
	kSchedule       kind = "schedule"
	kDistribution   kind = "cloudfront-distribution"
	kAccessControl  kind = "origin-access-control"
	kUnmodelled     kind = "unmodelled"
)

type kindInfo struct {
	missing string // AWS's not-found code
	prefix  string // of an EC2 id
	arnType string // in an EC2 ARN
	filter  string // the EC2 filter that selects by id
	global  bool
}

var kinds = map[kind]kindInfo{
	kVPC:         {missing: "InvalidVpcID.NotFound", prefix: "vpc", arnType: "vpc", filter: "vpc-id"},
	kSubnet:      {missing: "InvalidSubnetID.NotFound", prefix: "subnet", arnType: "subnet", filter: "subnet-id"},
	kTable:       {missing: "InvalidRouteTableID.NotFound", prefix: "rtb", arnType: "route-table", filter: "route-table-id"},
	kTableLink:   {missing: "InvalidAssociationID.NotFound", prefix: "rtbassoc"},
	kGateway:     {missing: "InvalidInternetGatewayID.NotFound", prefix: "igw", arnType: "internet-gateway", filter: "internet-gateway-id"},
	kGatewayLink: {missing: "Gateway.NotAttached"},
	kNAT:         {missing: "NatGatewayNotFound", prefix: "nat", arnType: "natgateway", filter: "nat-gateway-id"},
	kAddress:     {missing: "InvalidAllocationID.NotFound", prefix: "eipalloc", arnType: "elastic-ip", filter: "allocation-id"},
	kAddressLink: {missing: "InvalidAssociationID.NotFound", prefix: "eipassoc"},
	kInterface: {missing: "InvalidNetworkInterfaceID.NotFound", prefix: "eni", arnType: "network-interface",
		filter: "network-interface-id"},
	kGroup: {missing: "InvalidGroup.NotFound", prefix: "sg", arnType: "security-group", filter: "group-id"},
	kGroupRule: {missing: "InvalidSecurityGroupRuleId.NotFound", prefix: "sgr", arnType: "security-group-rule",
		filter: "security-group-rule-id"},
	kACL:            {missing: "InvalidNetworkAclID.NotFound", prefix: "acl", arnType: "network-acl", filter: "network-acl-id"},
	kACLLink:        {missing: "InvalidAssociationID.NotFound", prefix: "aclassoc"},
	kDHCP:           {missing: "InvalidDhcpOptionID.NotFound", prefix: "dopt", arnType: "dhcp-options", filter: "dhcp-options-id"},
	kInstance:       {missing: "InvalidInstanceID.NotFound", prefix: "i", arnType: "instance", filter: "instance-id"},
	kVolume:         {missing: "InvalidVolume.NotFound", prefix: "vol", arnType: "volume", filter: "volume-id"},
	kSnapshot:       {missing: "InvalidSnapshot.NotFound", prefix: "snap", arnType: "snapshot", filter: "snapshot-id"},
	kImage:          {missing: "InvalidAMIID.NotFound", prefix: "ami", arnType: "image", filter: "image-id"},
	kKeyPair:        {missing: "InvalidKeyPair.NotFound", filter: "key-name"},
	kTemplate:       {missing: "InvalidLaunchTemplateId.NotFound", prefix: "lt", arnType: "launch-template"},
	kClassic:        {missing: "LoadBalancerNotFound"},
	kBalancer:       {missing: "LoadBalancerNotFound"},
	kListener:       {missing: "ListenerNotFound"},
	kListenerRule:   {missing: "RuleNotFound"},
	kTargetGroup:    {missing: "TargetGroupNotFound"},
	kTarget:         {missing: "InvalidTarget"},
	kCertificate:    {missing: "ResourceNotFoundException"},
	kCluster:        {missing: "ClusterNotFoundException"},
	kService:        {missing: "ServiceNotFoundException"},
	kTask:           {missing: "InvalidParameterException"},
	kTaskDefinition: {missing: "ClientException"},
	kScalable:       {missing: "ObjectNotFoundException"},
	kScalingPolicy:  {missing: "ObjectNotFoundException"},
	kLogGroup:       {missing: "ResourceNotFoundException"},
	kRole:           {missing: "NoSuchEntity", global: true},
	kInlinePolicy:   {missing: "NoSuchEntity", global: true},
	kProfile:        {missing: "NoSuchEntity", global: true},
	kProfileRole:    {missing: "NoSuchEntity", global: true},
	kPolicy:         {missing: "NoSuchEntity", global: true},
	kPolicyVersion:  {missing: "NoSuchEntity", global: true},
	kPolicyLink:     {missing: "NoSuchEntity", global: true},
	kZone:           {missing: "NoSuchHostedZone", global: true},
	kRecord:         {global: true},
	kBucket:         {missing: "NoSuchBucket", global: true},
	kFunction:       {missing: "ResourceNotFoundException"},
	kQueue:          {missing: "AWS.SimpleQueueService.NonExistentQueue"},
	kAPI:            {missing: "NotFoundException"},
	kRule:           {missing: "ResourceNotFoundException"},
	kSchedule:       {missing: "ResourceNotFoundException"},
	kDistribution:   {missing: "NoSuchDistribution", global: true},
	kAccessControl:  {missing: "NoSuchOriginAccessControl", global: true},
	kObject:         {global: true},
}
