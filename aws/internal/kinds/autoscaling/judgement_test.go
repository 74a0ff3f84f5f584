package autoscaling_test

import (
	"testing"

	. "unsnarl/aws/internal/awstest"
)

func TestOnlyAGroupThatCannotScaleUpIsAnOrphan(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - autoscaling.DescribeAutoScalingGroups:
      AutoScalingGroups:
        - {AutoScalingGroupName: retired, MaxSize: 0}
        - {AutoScalingGroupName: elastic, MaxSize: 3}
        - {AutoScalingGroupName: nightly, MaxSize: 0}
        - {AutoScalingGroupName: operated, MaxSize: 0, Operator: {Principal: eks.amazonaws.com}}
  - autoscaling.DescribeScheduledActions:
      ScheduledUpdateGroupActions:
        - {AutoScalingGroupName: nightly, ScheduledActionName: morning, MaxSize: 3}
        - {AutoScalingGroupName: retired, ScheduledActionName: evening, MaxSize: 0}`)
	g := m.Scan()
	m.WantOrphan(m.Find(g, "retired"), "its maximum size is 0")
	m.WantBlocked(m.Find(g, "operated"), "operated by eks.amazonaws.com")
	for _, name := range []string{"elastic", "nightly", "operated"} {
		n := m.Find(g, name, "auto-scaling-group")
		if n.Orphan != "" || n.Suspect != "" {
			t.Errorf("%s: orphan %q, suspect %q", name, n.Orphan, n.Suspect)
		}
	}
}
