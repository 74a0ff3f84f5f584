package clue

var computeRefusals = []refusal{
	{
		says:  "disableapitermination|disableapistop",
		cause: "the instance has termination or stop protection",
		fix:   "turn the protection off and apply that change before the destroy",
	},
	{
		kinds: "volume", says: "volumeinuse|attached",
		cause: "the volume is still attached to an instance",
		fix:   "terminate the instance or detach the volume first",
	},
	{
		codes: "InvalidSnapshot.InUse",
		cause: "the snapshot is a disk of a registered image",
		fix:   "deregister the image first; if AWS Backup made it, delete the recovery point",
	},
	{
		says:  "cannot delete launch configuration",
		cause: "an Auto Scaling group still uses the launch configuration",
		fix:   "use name_prefix with create_before_destroy",
	},
	{
		codes: "ScalingActivityInProgress ResourceInUse", kinds: "auto-scaling-group", shows: AsRunning,
		cause: "the group still has instances, perhaps protected from scale-in or waiting on a lifecycle hook",
		fix:   "scale it to zero first, or delete it by force",
	},
	{
		codes: "ClusterContains",
		cause: "the cluster still has services, tasks, container instances or capacity providers",
		fix:   "delete the services first, then the Auto Scaling group, then the cluster",
	},
	{
		says:  "scaled above 0",
		cause: "the service still wants tasks",
		fix:   "set its desired count to zero first, or delete it by force",
	},
	{
		kinds: "ecs-service", says: "draining",
		cause: "its tasks are still draining from a target group, or it lost its role's policy and cannot deregister them",
		fix:   "make the service depend on its role's policies (depends_on), and shorten the deregistration delay",
	},
	{
		says:  "capacity provider is in use",
		cause: "a cluster or a service's strategy still names the capacity provider",
		fix:   "remove it from those first",
	},
	{
		says:  "has nodegroups attached|has fargate profiles attached",
		cause: "the cluster still has node groups or Fargate profiles",
		fix:   "delete those first; Fargate profiles go one at a time",
	},
	{
		says:  "ec2securitygroupdeletionfailure",
		cause: "an interface that a node leaked, or another group's rule, holds the node group's security group",
		fix:   "drain the nodes before the node group goes, and keep the CNI's policy until then",
	},
	{
		says: "it is a replicated function", shows: Nowhere,
		cause: "CloudFront still has copies of this Lambda@Edge function; they go by themselves, hours after the last distribution lets it " +
			"go",
		fix: "remove the association in an earlier run, or leave the function behind (skip_destroy) and delete it later",
	},
	{
		says:  "found existing jobqueue relationship",
		cause: "a job queue still uses the compute environment",
		fix:   "disable and delete the queue first, and keep the environment's role until it has gone",
	},
	{
		codes: "CrawlerRunning", shows: Nowhere,
		cause: "the crawler is running",
		fix:   "stop it first",
	},
}

var dataRefusals = []refusal{
	{
		says: "bucket you tried to delete is not empty|bucketnotempty", shows: AsData,
		cause: "the bucket holds objects, or old versions and delete markers that a plain listing hides; logs may be refilling it",
		fix:   "stop what writes to it, then empty it: force_destroy in Terraform, autoDeleteObjects in the CDK",
	},
	{
		codes: "BucketHasAccessPointsAttached", shows: Nowhere,
		cause: "the bucket has access points",
		fix:   "delete those first",
	},
	{
		says: "protected by object lock", shows: Nowhere,
		cause: "Object Lock keeps some of its objects",
		fix:   "wait until their retention ends; in compliance mode nobody can shorten it",
	},
	{
		says: "still contains images|repositorynotempty", shows: AsData,
		cause: "the repository holds images",
		fix:   "empty it first: force_delete in Terraform, emptyOnDelete in the CDK",
	},
	{
		says:  "finaldbsnapshotidentifier is required|final_snapshot_identifier is required|finaldbclustersnapshotidentifier is required",
		cause: "the delete neither names a final snapshot nor says to skip it",
		fix:   "set final_snapshot_identifier or skip_final_snapshot, and apply that before the destroy",
	},
	{
		codes: "InvalidDBClusterState", says: "stopped",
		cause: "RDS deletes nothing of a stopped cluster",
		fix:   "start the cluster, then delete it",
	},
	{
		codes: "InvalidDBClusterState InvalidGlobalClusterState",
		cause: "the cluster still has instances, is part of a global database, or is busy with a change",
		fix:   "delete its instances, and take it out of the global database, first",
	},
	{
		codes: "InvalidOptionGroupState",
		cause: "a database or a snapshot, often the final one, still has the option group",
		fix:   "keep the group for as long as the snapshot (skip_destroy)",
	},
	{
		codes: "InvalidDBSubnetGroupState InvalidDBParameterGroupState CacheSubnetGroupInUse InvalidCacheParameterGroupState",
		cause: "a database or cache still uses the group, perhaps while it is being deleted",
		fix:   "refer to the group's resource rather than to its name, so that the database goes first",
	},
	{
		codes: "InvalidDBInstanceState InvalidCacheClusterState InvalidReplicationGroupState", shows: Nowhere,
		cause: "it is busy with a backup or a change, or is part of a group",
		fix:   "wait until it is available, and delete a member through its group",
	},
	{
		codes: "FileSystemInUse",
		cause: "the file system still has mount targets or a replication",
		fix:   "delete those first",
	},
	{
		says: "already scheduled for deletion", shows: Nowhere,
		cause: "a deleted secret keeps its name through its recovery window",
		fix:   "restore that secret, or use name_prefix, or a recovery window of 0 days for throwaway stacks",
	},
	{
		says: "contains recovery points", shows: AsData,
		cause: "the vault still holds backups",
		fix:   "delete the recovery points first (force_destroy); a vault lock forbids even that",
	},
	{
		says: "enforceconsumerdeletion|registered consumer|has consumers", shows: Nowhere,
		cause: "the stream has registered consumers",
		fix:   "deregister them first, or set enforce_consumer_deletion",
	},
}
