package sim

// sandbox builds three teams' leftovers in a shared account. Each team's tags spell its name in several ways, and only metrics show which
// resources are in use.
func (a *Account) sandbox() {
	ml, mlToo := Tags{"CreatedBy": "ml-platform", "Project": "ranking"}, Tags{"owner": "ML_Platform"}
	data, dataToo := Tags{"Owner": "data-eng@example.com", "team": "data"}, Tags{"owner": "Data-Eng", "Team": "Data"}
	web := Tags{"Team": "Storefront"}
	vpc := a.VPC(Tags{"Name": "sandbox"})
	subnet, group := a.Subnet(vpc, Tags{"Name": "sandbox-private"}), a.Group(vpc, "sandbox-apps", nil)
	server := func(name, class string, tags Tags) string {
		id := a.Instance(subnet, withName(tags, name), group)
		defer a.lock()()
		a.must(id, kInstance).class = class
		return id
	}
	a.aged(200*day, func() {
		a.Idle(server("ranking-train", "p3.2xlarge", ml))
		a.Idle(a.Database("ranking-features", "db.r5.2xlarge", 500, mlToo))
		a.Busy(server("ranking-serve", "g4dn.xlarge", mlToo))
		a.Volume("", 1000, withName(ml, "ranking-checkpoints"))
	})
	a.aged(380*day, func() {
		a.Busy(a.Database("warehouse", "db.r5.2xlarge", 500, data))
		a.Busy(server("airflow", "m5.xlarge", data))
	})
	a.aged(96*day, func() {
		a.Idle(a.Database("warehouse-restore-drill", "db.r5.large", 500, dataToo))
		a.Idle(server("spark-notebook", "r5.2xlarge", dataToo))
		a.Volume("", 200, withName(dataToo, "spark-scratch"))
	})
	a.backups(subnet)
	a.aged(61*day, func() {
		a.Idle(server("preview", "m5.large", web))
		for range 40 {
			a.TaskDefinition("checkout", web)
		}
	})
}

// work makes the instances, load balancers and log groups among ids report traffic.
func (a *Account) work(ids map[string]bool) {
	defer a.lock()()
	for _, k := range []kind{kInstance, kBalancer, kClassic, kLogGroup} {
		for _, r := range a.byKind[k] {
			if ids[r.id] && r.live() {
				r.load = busy
			}
		}
	}
}
