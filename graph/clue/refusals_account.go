package clue

var accessRefusals = []refusal{
	{
		says: "explicit deny in a service control policy|no service control policy allows", shows: Nowhere,
		cause: "a service control policy of the organisation denies the call, whatever the caller's own policies say",
		fix:   "ask the organisation's administrators for an exception, or use a role that the policy exempts",
	},
	{
		says:  "is not authorized to perform|you are not authorized",
		cause: "the caller's IAM policies, or the resource's own, do not allow the call",
		fix:   "add the action that the error names to the role that runs the teardown",
	},
	{
		codes: "ExpiredToken RequestExpired",
		cause: "the credentials ran out during the run",
		fix:   "sign in again, and give the session longer than the teardown takes",
	},
	{
		codes: "Throttling RequestLimitExceeded TooManyRequests",
		cause: "AWS limits the rate of calls, and all callers in the account share the limit",
		fix:   "run with less parallelism and more retries",
	},
}

var identityRefusals = []refusal{
	{
		says:  "must detach all policies first",
		cause: "a managed policy is attached that the tool does not know of, often added by hand or by an organisation's automation",
		fix:   "detach it first, or set force_detach_policies on the role",
	},
	{
		says:  "must remove roles from instance profile first",
		cause: "the role is still in an instance profile, often one that Karpenter, EKS or the console made",
		fix:   "take the role out of the profile first",
	},
	{
		says: "must delete policies first", shows: Nowhere,
		cause: "it has an inline policy that the tool does not know of",
		fix:   "delete the inline policies first, as unsnarl delete does",
	},
	{
		says:  "must delete login profile first|must delete access keys first|must delete mfa device first|must remove referenced objects first",
		shows: Nowhere,
		cause: "the user has a password, keys or a device that were added outside the tool",
		fix:   "set force_destroy on the user, or remove them first, as unsnarl delete does",
	},
	{
		says:  "must remove users from group first",
		cause: "the user is still in a group",
		fix:   "remove the membership first",
	},
	{
		says:  "cannot delete a policy attached to entities",
		cause: "a role, user or group still has the policy, attached or as its permissions boundary",
		fix:   "detach it everywhere first",
	},
	{
		says: "policy has more than one version", shows: Nowhere,
		cause: "the policy has older versions",
		fix:   "delete those first, as unsnarl delete does",
	},
	{
		codes: "UnmodifiableEntity",
		cause: "the role belongs to an AWS service",
		fix:   "delete it as a service-linked role, once that service has stopped using it",
	},
}

var stackRefusals = []refusal{
	{
		says:  "as it is in use by",
		cause: "another stack imports this stack's export",
		fix:   "delete the importing stack first, or deploy it without the import",
	},
	{
		says: "is invalid or cannot be assumed", shows: Nowhere,
		cause: "the stack's service role was deleted before the stack, or does not trust CloudFormation",
		fix:   "create a role of that name again, or delete the stack with another (--role-arn); delete deployment roles last",
	},
	{
		says:  "terminationprotection is enabled",
		cause: "the stack has termination protection",
		fix:   "turn it off on the root stack first",
	},
	{
		says: "cannot be deleted while in status", shows: Nowhere,
		cause: "the stack is in the middle of another operation, often waiting for a custom resource or a nested stack",
		fix:   "let that end, or cancel it, first",
	},
	{
		says:  "from custom resource|from your custom resource|custom resource failed to stabilize",
		cause: "a custom resource's function failed, or lost its role or network before it could answer",
		fix:   "make it answer every Delete; to give up on it, retain it: unsnarl delete STACK --allow abandon",
	},
	{
		says:  "resource(s) failed to delete",
		cause: "a member of the stack could not be deleted, and its own event has the reason",
		fix:   "free that member, then delete the stack again",
	},
}

var generalRefusals = []refusal{
	{
		codes: "DependencyViolation",
		cause: "another resource still refers to it, and AWS does not say which",
		fix:   "delete that first, and declare the dependency (depends_on, DependsOn)",
	},
	{
		codes: "AlreadyExist AlreadyOwned Duplicate",
		cause: "an earlier run left it behind, or lost its state",
		fix:   "import it or delete it, and let names be generated (name_prefix)",
	},
}
