package aws_test

import (
	"testing"
	"time"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
)

func TestAMembersRoleIsRenewedBeforeItEnds(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
		session := Organise(t, a, 1)
		assumed := func() int {
			return len(val.Where(a.Calls(), func(c sim.Call) bool { return c.Name == "sts:AssumeRole" && c.Code == "" }))
		}
		for i, wait := range []time.Duration{0, 30 * time.Minute, 26 * time.Minute} {
			time.Sleep(wait)
			err := session.FetchKeys(t.Context(), "200000000000")
			if err != nil || assumed() != 1+i/2 {
				t.Errorf("after %d requests the role was assumed %d times; error %v", i+1, assumed(), err)
			}
		}
	})
}
