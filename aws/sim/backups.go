package sim

import (
	"fmt"
	"time"
)

// Snapshot makes a finished snapshot of a volume.
func (a *Account) Snapshot(volume string, tags Tags) string {
	defer a.lock()()
	source := a.must(volume, kVolume)
	return a.add(&resource{kind: kSnapshot, name: source.id, size: source.size, state: "completed"}, tags).id
}

// Image makes an image and its one snapshot. The volume that they were made from is gone.
func (a *Account) Image(name string, gib int32, tags Tags) string {
	defer a.lock()()
	snapshot := a.add(&resource{kind: kSnapshot, name: "vol-0" + a.hex(16), size: gib, state: "completed"}, nil)
	return a.add(&resource{kind: kImage, name: name, state: "available"}, tags, snapshot).id
}

// backups builds what piles up by itself: a volume's weekly snapshots, and a pipeline's images. The volume is a stopped instance's.
func (a *Account) backups(subnet string) {
	tags := Tags{"Owner": "data-eng@example.com"}
	var disk string
	a.aged(240*day, func() {
		server := a.Instance(subnet, withName(tags, "wiki"))
		disk = a.Volume(server, 100, Tags{"Name": "wiki-data"})
		a.Stop(server)
	})
	for week := range 30 {
		a.aged(time.Duration(30-week)*7*day, func() { a.Snapshot(disk, nil) })
	}
	for build := range 5 {
		a.aged(time.Duration(5-build)*40*day, func() { a.Image(fmt.Sprint("storefront-base-", 8+build), 30, Tags{"Team": "Storefront"}) })
	}
	a.aged(300*day, func() {
		lapsed := a.now.AddDate(0, -1, 0).Format(time.DateOnly)
		a.Volume("", 50, Tags{"Name": "audit-evidence", "Team": "Finance",
			"unsnarl:keep": "until the audit is over", "unsnarl:keep-until": lapsed})
	})
}
