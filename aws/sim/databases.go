package sim

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"
)

const kDatabase kind = "db-instance"

// Database makes a PostgreSQL instance. It has no subnet group and no interface, so it blocks no network resource.
func (a *Account) Database(name, class string, gib int32, tags Tags) string {
	defer a.lock()()
	db := &resource{kind: kDatabase, id: name, arn: a.arn("rds", "db:"+name), class: class, size: gib, state: "available"}
	return a.add(db, tags).id
}

func (a *Account) databaseHost(name string) string {
	return name + ".c9akciq32ab1." + a.opts.Region + ".rds.amazonaws.com"
}

func (a *Account) serveDatabases() {
	serve(a, a.describeDatabases)
	serve(a, a.deleteDatabase)
	serve(a, a.restoreDatabase)
	serve(a, func(in *rds.ModifyDBInstanceInput) (*rds.ModifyDBInstanceOutput, error) {
		return nil, a.changeDatabase(in.DBInstanceIdentifier, func(*resource) error { return nil }) // none of its settings is modelled
	})
	serve(a, func(in *rds.StopDBInstanceInput) (*rds.StopDBInstanceOutput, error) {
		return nil, a.switchDatabase(in.DBInstanceIdentifier, "available", "stopped")
	})
	serve(a, func(in *rds.StartDBInstanceInput) (*rds.StartDBInstanceOutput, error) {
		return nil, a.switchDatabase(in.DBInstanceIdentifier, "stopped", "available")
	})
}

func noDatabase(name string) error {
	return refuse("DBInstanceNotFound", "DBInstance %s not found.", name).asMissing()
}

func (a *Account) describeDatabases(in *rds.DescribeDBInstancesInput) (*rds.DescribeDBInstancesOutput, error) {
	wanted := text(in.DBInstanceIdentifier)
	rows := where(a.all(kDatabase), func(r *resource) bool {
		filteredOut := slices.ContainsFunc(in.Filters, func(f types.Filter) bool {
			return !slices.Contains(f.Values, r.id) && !slices.Contains(f.Values, r.arn)
		})
		return !filteredOut && (wanted == "" || wanted == r.id || wanted == r.arn)
	})
	if wanted != "" && len(rows) == 0 {
		return nil, noDatabase(wanted)
	}
	rows, next := a.page(rows, in.Marker)
	return &rds.DescribeDBInstancesOutput{Marker: next, DBInstances: each(rows, func(r *resource) types.DBInstance {
		return types.DBInstance{
			DBInstanceIdentifier: r.ref(), DBInstanceArn: new(r.arn), DBInstanceClass: new(r.class), DBInstanceStatus: new(r.state),
			Endpoint: &types.Endpoint{Address: new(a.databaseHost(r.id))},
			Engine:   new("postgres"), AllocatedStorage: new(r.size), StorageType: new("gp3"), InstanceCreateTime: new(r.created),
			TagList: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} }),
		}
	})}, nil
}

func (a *Account) changeDatabase(name *string, write func(*resource) error) error {
	if !a.listed(a.byKey[key{kDatabase, text(name)}]) {
		return noDatabase(text(name))
	}
	return a.change(kDatabase, name, write)
}

func (a *Account) deleteDatabase(in *rds.DeleteDBInstanceInput) (*rds.DeleteDBInstanceOutput, error) {
	return nil, a.changeDatabase(in.DBInstanceIdentifier, func(r *resource) error {
		switch {
		case r.state == "deleting":
			return refuse("InvalidDBInstanceState", "Instance %s is already being deleted.", r.id)
		case isSet(in.SkipFinalSnapshot) == (in.FinalDBSnapshotIdentifier != nil):
			return refuse("InvalidParameterCombination", "Give either FinalDBSnapshotIdentifier or SkipFinalSnapshot.")
		}
		r.state, r.note = "deleting", text(in.FinalDBSnapshotIdentifier)
		a.after(databaseDeletion, func() { a.remove(r) })
		return nil
	})
}

func (a *Account) switchDatabase(name *string, from, to string) error {
	return a.changeDatabase(name, func(r *resource) error {
		if r.state != from {
			return refuse("InvalidDBInstanceState", "Instance %s is not %s.", r.id, from)
		}
		r.state = to
		return nil
	})
}

// restoreDatabase restores from a final snapshot, whose name is kept in the deleted database's note field.
func (a *Account) restoreDatabase(in *rds.RestoreDBInstanceFromDBSnapshotInput) (*rds.RestoreDBInstanceFromDBSnapshotOutput, error) {
	name, snapshot := text(in.DBInstanceIdentifier), text(in.DBSnapshotIdentifier)
	sources := where(a.byKind[kDatabase], func(r *resource) bool { return r.note != "" && r.note == snapshot })
	switch {
	case len(sources) == 0:
		return nil, refuse("DBSnapshotNotFound", "DBSnapshot not found: %s", snapshot)
	case a.byKey[key{kDatabase, name}].live():
		return nil, refuse("DBInstanceAlreadyExists", "DB instance already exists")
	}
	db := &resource{kind: kDatabase, id: name, arn: a.arn("rds", "db:"+name), class: text(in.DBInstanceClass), size: sources[0].size}
	a.create(db, nil).state = "available"
	made := &types.DBInstance{DBInstanceIdentifier: &name, InstanceCreateTime: new(db.created)}
	return &rds.RestoreDBInstanceFromDBSnapshotOutput{DBInstance: made}, nil
}
