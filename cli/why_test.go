package cli

import (
	"slices"
	"testing"
)

func TestAnIDIsLookedForInOtherRegions(t *testing.T) {
	inDemo(t, func(sh *shell) {
		listener := sh.id("HTTP:80 on lab-alb")
		vpc := sh.listing(0, "list", "--kind", "vpc").Resources[0].ID
		sh.stdin = "Error: deleting EC2 VPC (" + vpc + "): DependencyViolation: it has dependencies"
		if got := sh.listing(0, "why", "--log", "-", "--region", "eu-west-1").Findings; got[0].Verdict != "blocked" {
			sh.Errorf("got %+v", got)
		}
		sh.stdin = "Error: deleting EC2 VPC (vpc-0000000a): DependencyViolation: it has dependencies"
		sh.want(0, "already gone from account 123456789012 (every enabled region)", "why", "--log", "-")
		sh.want(0, "listener", "why", `"`+listener+"\",\r")
	})
}

func TestALogIsExplainedWithoutCredentials(t *testing.T) {
	isolate(t)
	sh := &shell{T: t, stdin: "Error: deleting S3 Bucket (logs): BucketNotEmpty: The bucket you tried to delete is not empty"}
	sh.want(exitIncomplete, "force_destroy", "why", "--log", "-", "--endpoint-url", "http://127.0.0.1:1")
}

func TestAnOrphanIsNamedOnlyOnceItIsVetted(t *testing.T) {
	inDemo(t, func(sh *shell) {
		volume := sh.id("jenkins-home")
		if found := sh.listing(0, "why", volume).Resources[0]; found.Orphan == "" || !slices.Contains(found.LookedAt, "SSM documents") {
			sh.Errorf("its orphan reason is %q, after looking at %q", found.Orphan, found.LookedAt)
		}
		sh.account.Deny("ssm:ListDocuments")
		if listed := sh.listing(0, "list", "--kind", "volume", "--orphans"); len(listed.Resources) > 0 || len(listed.Blind) != 1 {
			sh.Errorf("with the documents unread there are %d orphans, and the blind spots %v", len(listed.Resources), listed.Blind)
		}
		sh.want(0, "Blind spot for volume jenkins-home", "delete", confirm, volume, "--allow", "data")
	})
}
