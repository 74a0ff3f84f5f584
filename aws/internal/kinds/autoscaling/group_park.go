package autoscaling

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// The Auto Scaling processes that a park checks by name.
const launching, checking, scheduling = "Launch", "HealthCheck", "ScheduledActions"

func (g group) suspensions() []string {
	return val.Map(g.SuspendedProcesses, func(p types.SuspendedProcess) string { return val.Str(p.ProcessName) })
}

func (g group) suspended(process string) bool { return slices.Contains(g.suspensions(), process) }

// held reports whether the group is parked with its launches and health checks suspended. Its instances may still be running.
func (g group) held() bool {
	_, parked := kind.TagsOf(g)[graph.ParkTag]
	return parked && g.suspended(launching) && g.suspended(checking)
}

// parkGroup suspends every process, so that the group neither replaces nor terminates instances. Separate steps then stop each instance.
var parkGroup = kind.Switch[group]{
	Off: kind.Do((*autoscaling.Client).SuspendProcesses, func(g group) *autoscaling.SuspendProcessesInput {
		return &autoscaling.SuspendProcessesInput{AutoScalingGroupName: g.AutoScalingGroupName}
	}),
	// An earlier release parked a group at size zero, and left it able to launch.
	On: kind.Compared((*autoscaling.Client).UpdateAutoScalingGroup, func(was, now group) []autoscaling.UpdateAutoScalingGroupInput {
		atZero := val.Of(now.MaxSize) == 0 && val.Of(was.MaxSize) > 0 && now.suspended(launching) == was.suspended(launching)
		return val.One(val.When(atZero, autoscaling.UpdateAutoScalingGroupInput{
			AutoScalingGroupName: was.AutoScalingGroupName, MinSize: was.MinSize, MaxSize: was.MaxSize, DesiredCapacity: was.DesiredCapacity,
		}))
	}),
	Release: kind.Writes(
		kind.NewWrite(awaitHealth, nil, api.For((*ec2.Client).DescribeInstances), api.For((*elb.Client).DescribeTargetHealth),
			api.For((*classic.Client).DescribeInstanceHealth)),
		kind.Compared((*autoscaling.Client).ResumeProcesses, func(was, now group) []autoscaling.ResumeProcessesInput {
			added := val.Where(now.suspensions(), func(process string) bool { return !was.suspended(process) })
			return val.One(val.When(len(added) > 0,
				autoscaling.ResumeProcessesInput{AutoScalingGroupName: was.AutoScalingGroupName, ScalingProcesses: added}))
		}),
	),
}

// awaitHealth keeps health checks suspended until the group's instances would pass them. Auto Scaling terminates an unhealthy instance, and
// gives no grace period to an instance that was only restarted.
func awaitHealth(j *kind.Job, was *group) error {
	now := kind.Current[group](j)
	ids := instanceIDs(val.Where(now.Instances, func(i types.Instance) bool { return i.LifecycleState == types.LifecycleStateInService }))
	if len(ids) == 0 || was.suspended(checking) || !now.suspended(checking) {
		return nil
	}
	err := checkStarted(j, ids)
	if err != nil {
		return err
	}
	checks, began := val.Str(now.HealthCheckType), time.Now()
	grace := time.Duration(val.Of(now.HealthCheckGracePeriod)) * time.Second
	wait := kind.Wait{For: "its instances to pass their health checks, without which it would replace them", Patience: grace + 15*time.Minute}
	return wait.Until(j, func() (bool, error) {
		for check := range strings.SplitSeq(checks, ",") {
			// For a type of health check that unsnarl cannot query, wait out the grace period that a new instance would get.
			if !slices.Contains([]string{"", "EC2", "EBS", "ELB"}, strings.TrimSpace(check)) && time.Since(began) < grace {
				return false, nil
			}
		}
		if !strings.Contains(checks, "ELB") {
			return true, nil
		}
		return now.balancersPass(j, ids)
	})
}

func checkStarted(j *kind.Job, ids []string) error {
	var off []string
	for some := range slices.Chunk(ids, 200) {
		in := &ec2.DescribeInstancesInput{Filters: []ec2types.Filter{{Name: new("instance-id"), Values: some}}}
		err := api.Pages(j.Ctx, j.Site, (*ec2.Client).DescribeInstances, in, func(out *ec2.DescribeInstancesOutput) bool {
			for _, i := range val.Flat(out.Reservations, func(r ec2types.Reservation) []ec2types.Instance { return r.Instances }) {
				if state := val.Of(i.State).Name; state == ec2types.InstanceStateNameStopped || state == ec2types.InstanceStateNameStopping {
					off = append(off, val.Str(i.InstanceId))
				}
			}
			return true
		})
		if err != nil {
			return err
		}
	}
	if len(off) > 0 {
		return fmt.Errorf("it stays suspended, since it would terminate what is stopped; start %s, and undo again", strings.Join(off, ", "))
	}
	return nil
}

// balancersPass reports whether the given instances pass the health checks of all the group's load balancers.
func (g group) balancersPass(j *kind.Job, ids []string) (bool, error) {
	for _, arn := range g.TargetGroupARNs {
		out, err := api.Call(j.Ctx, j.Site, (*elb.Client).DescribeTargetHealth, &elb.DescribeTargetHealthInput{TargetGroupArn: &arn})
		if api.UnlessGone(err) != nil {
			return false, err
		}
		for _, target := range val.Of(out).TargetHealthDescriptions {
			health := val.Of(target.TargetHealth)
			passes := health.State == elbtypes.TargetHealthStateEnumHealthy || health.Reason == elbtypes.TargetHealthReasonEnumNotInUse
			if !passes && slices.Contains(ids, val.Str(val.Of(target.Target).Id)) {
				return false, nil
			}
		}
	}
	for _, name := range g.LoadBalancerNames {
		out, err := api.Call(j.Ctx, j.Site, (*classic.Client).DescribeInstanceHealth,
			&classic.DescribeInstanceHealthInput{LoadBalancerName: &name})
		if api.UnlessGone(err) != nil {
			return false, err
		}
		for _, instance := range val.Of(out).InstanceStates {
			if val.Str(instance.State) != "InService" && slices.Contains(ids, val.Str(instance.InstanceId)) {
				return false, nil
			}
		}
	}
	return true, nil
}
