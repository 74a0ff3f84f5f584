package sim

const active, draining, inactive, running, stopped = "ACTIVE", "DRAINING", "INACTIVE", "RUNNING", "STOPPED"

// ECSCluster makes an ECS cluster.
func (a *Account) ECSCluster(name string, tags Tags) string {
	defer a.lock()()
	return a.add(&resource{kind: kCluster, name: name, state: active, arn: a.arn("ecs", "cluster/"+name)}, tags).id
}

// TaskDefinition registers the next revision of a family. The with ids are its execution role, then its task role, and its log group.
func (a *Account) TaskDefinition(family string, tags Tags, with ...string) string {
	defer a.lock()()
	return a.add(a.nextRevision(family), tags, a.mustAll(with, kRole, kLogGroup)...).id
}

// Variable sets an environment variable of a task definition, and returns the definition.
func (a *Account) Variable(definition, name, value string) string {
	defer a.lock()()
	r := a.must(definition, kTaskDefinition)
	if r.variables == nil {
		r.variables = map[string]string{}
	}
	r.variables[name] = value
	return definition
}

// Purge deletes a deregistered task definition, so that it can no longer be described.
func (a *Account) Purge(definition string) {
	defer a.lock()()
	a.remove(a.must(definition, kTaskDefinition))
}

// ECSService makes a Fargate service and its tasks. The with ids are its subnets (at least one), security groups and target groups.
func (a *Account) ECSService(cluster, name, definition string, tasks int32, tags Tags, with ...string) string {
	defer a.lock()()
	in := a.must(cluster, kCluster)
	service := a.add(&resource{
		kind: kService, name: name, size: tasks, state: active, arn: a.arn("ecs", "service/"+in.name+"/"+name),
	}, tags, in, a.must(definition, kTaskDefinition))
	service.link(a.mustAll(with, kSubnet, kGroup, kTargetGroup)...)
	for range tasks {
		a.startTask(service, nil)
	}
	return service.id
}

// ECSTask runs a task that no service manages. The with ids are its subnet and security groups.
func (a *Account) ECSTask(cluster, definition string, tags Tags, with ...string) string {
	defer a.lock()()
	uses := append(a.mustAll(with, kSubnet, kGroup), a.must(cluster, kCluster), a.must(definition, kTaskDefinition))
	return a.startTask(&resource{uses: uses}, tags).id
}

// startTask runs a task with the cluster, definition and network of from, which is the task's service if it has one.
func (a *Account) startTask(from *resource, tags Tags) *resource {
	cluster, subnets := from.one(kCluster), from.many(kSubnet)
	task := a.add(&resource{
		kind: kTask, state: running, note: a.uuid(), arn: a.arn("ecs", "task/"+cluster.name+"/"+a.hex(32)),
	}, tags, cluster, from.one(kTaskDefinition))
	subnet := subnets[len(ofKind(from.users, kTask))%len(subnets)]
	if from.kind == kService {
		task.link(from)
	}
	a.addInterface(&resource{parent: task, note: a.arn("ecs", "attachment/"+task.note), requester: "578734482556"}, nil, subnet,
		from.many(kGroup)...)
	return task
}
