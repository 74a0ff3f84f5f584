package clue

// appRefusals covers the services that serve requests, route events and run jobs.
var appRefusals = []refusal{
	{
		says:  "since it has targets",
		cause: "the rule still has targets, perhaps added outside the tool",
		fix:   "remove the targets first, or set force_destroy on the rule",
	},
	{
		codes: "ManagedRuleException",
		cause: "another AWS service made the rule",
		fix:   "delete it through that service",
	},
	{
		codes: "WAFAssociatedItem",
		cause: "a load balancer, stage, distribution or web ACL still uses it",
		fix:   "remove the association in an earlier step; CloudFront takes minutes to let go",
	},
	{
		codes: "WAFOptimisticLock PreconditionFailed",
		cause: "it changed between the tool's read and its delete",
		fix:   "run it again",
	},
	{
		codes: "DistributionNotDisabled", shows: Nowhere,
		cause: "the distribution is enabled, or its disabling is still being deployed",
		fix:   "disable it and wait until it is deployed, which can take half an hour",
	},
	{
		codes: "FunctionInUse PolicyInUse OriginAccessControlInUse OriginAccessIdentityInUse",
		cause: "a distribution still refers to it",
		fix:   "deploy the distribution's change first and delete this in a second run, or use create_before_destroy",
	},
	{
		says:  "base path mappings|remove all api mappings",
		cause: "a custom domain still maps to the API",
		fix:   "delete the mapping first",
	},
	{
		says:  "has a domain configured",
		cause: "the user pool still has a domain",
		fix:   "delete the domain first",
	},
	{
		kinds: "event-bus", says: "has rules|rules associated|contains rules",
		cause: "the bus still has rules, perhaps the one that feeds an archive",
		fix:   "delete its rules and archives first",
	},
	{
		codes: "TooManyRequests", kinds: "rest-api api-domain", shows: Nowhere,
		cause: "API Gateway deletes one REST API, and one domain, every 30 seconds for a whole account",
		fix:   "delete them one at a time (-parallelism=1, DependsOn), and retry",
	},
	{
		says:  "referenced in [method:resource]|vpc link is referenced|vpclink is referenced",
		cause: "an API's integration, or a stage that was deployed with it, still goes through the VPC link",
		fix:   "remove the integration and deploy the API again, or delete the API first",
	},
	{
		says: "active stages pointing to this deployment", shows: Nowhere,
		cause: "a stage still serves the deployment",
		fix:   "use create_before_destroy on the deployment, so that the stage moves first",
	},
	{
		codes: "CNAMEAlreadyExists", shows: Nowhere,
		cause: "another distribution, perhaps a disabled one or another account's, has the domain name, or its record still points at one",
		fix:   "take the name off that distribution and delete the old record, or move the name with associate-alias",
	},
	{
		codes: "CannotDeleteEntityWhileInUse CannotUpdateEntityWhileInUse",
		cause: "a distribution still has it as an origin",
		fix:   "deploy the distribution's change first, and delete this in a second run",
	},
	{
		codes: "InvalidIfMatchVersion", shows: Nowhere,
		cause: "the delete did not quote the resource's ETag",
		fix:   "read the ETag after the last change, and pass it as --if-match",
	},
	{
		codes: "WAFUnavailableEntity", shows: Nowhere,
		cause: "WAF had not yet spread a resource that was just made or changed",
		fix:   "wait a few minutes and run it again",
	},
	{
		kinds: "user-pool", says: "deletion protection",
		cause: "the user pool has deletion protection",
		fix:   "set deletion_protection to INACTIVE and apply that before the destroy; an update resets each setting that it leaves out",
	},
	{
		codes: "StateMachineDeleting", shows: Nowhere,
		cause: "a state machine of that name is being deleted, which lasts until each of its executions has reached its next step",
		fix:   "stop its executions, or give the next one another name",
	},
	{
		kinds: "state-machine", says: "'deleting'", shows: Nowhere,
		cause: "an execution is still in a long step, and AWS keeps the machine until it ends",
		fix:   "stop its executions before the delete",
	},
	{
		codes: "ResourceInUse", kinds: "kinesis-stream firehose-stream", says: "creating|updating|not active", shows: Nowhere,
		cause: "the stream was still being created or changed",
		fix:   "wait until it is active, and delete it again",
	},
	{
		says: "resource is being modified|cannot delete, compute environment is not disabled|must be disabled", shows: Nowhere,
		kinds: "batch-job-queue batch-compute-environment",
		cause: "Batch deletes only what is disabled, once that change is done",
		fix:   "disable it, wait until it is VALID, and then delete it",
	},
	{
		kinds: "batch-compute-environment", says: "'invalid'|status: invalid", shows: Nowhere,
		cause: "its service role, or that role's policy, went first, so Batch cannot clean up",
		fix:   "put the role back and delete it again; make the environment depend on the policy's attachment (depends_on)",
	},
	{
		says:  "selections must be deleted",
		cause: "the backup plan still has selections",
		fix:   "delete those first",
	},
	{
		codes: "InvalidRequest AccessDenied", says: "vault lock|vault is locked", shows: Nowhere,
		cause: "Vault Lock keeps the recovery point",
		fix:   "wait until it expires; only a lock in governance mode can be lifted",
	},
	{
		codes: "InvalidHomeRegion", shows: Nowhere,
		cause: "this is the shadow of a trail that was made in another region",
		fix:   "delete it in its home region",
	},
	{
		codes: "NotOrganizationMasterAccount NotOrganizationManagementAccount", shows: Nowhere,
		cause: "the trail is the organisation's",
		fix:   "delete it from the management account, or leave it out of the cleanup",
	},
}
