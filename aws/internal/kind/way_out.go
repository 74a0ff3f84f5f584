package kind

import (
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// WayOut tells the operator how to get rid of a blocker that no plan can remove. Make one with Run, WaitFor or ByHand.
type WayOut struct {
	advice   string
	commands []Command
	wait     time.Duration
}

// Run is the way out that some commands take. advice says what they do: "revoke the share".
func Run(advice string, commands ...Command) WayOut {
	return WayOut{advice: advice, commands: commands}
}

// WaitFor is the way out if AWS removes the blocker by itself. advice says what to wait for: "wait until the update has ended".
func WaitFor(advice string, longest time.Duration) WayOut {
	return WayOut{advice: advice, wait: longest}
}

// WaitUntil is the way out of a commitment. end may be zero, if AWS does not give it.
func WaitUntil(end time.Time) WayOut {
	if end.IsZero() {
		return ByHand("wait until it ends")
	}
	return ByHand("wait until " + end.UTC().Format("2006-01-02 15:04 MST"))
}

// ByHand is the way out if no command and no wait can be given, as when another account must act.
func ByHand(advice string) WayOut { return WayOut{advice: advice} }

// Taking says how long AWS may need once the commands have run.
func (w WayOut) Taking(longest time.Duration) WayOut {
	w.wait = longest
	return w
}

// Then adds to the advice.
func (w WayOut) Then(advice string) WayOut {
	w.advice += advice
	return w
}

// HeldBy records a blocker that no plan can remove. Prefer a step, if one call to the same service removes the blocker.
// If AWS does not say which resource the blocker is, makers names the kinds to look for in the same subnets and security groups.
func (d *Draft) HeldBy(id, sort, reason string, out WayOut, makers ...ref.Kind) {
	d.Holders = append(d.Holders, graph.Holder{ID: id, Kind: sort, Reason: reason, WayOut: out.From(d.Site),
		Makers: val.Map(makers, ref.Kind.String)})
}

// HeldByBackup holds a backup that AWS Backup made. Its own service refuses to delete it.
func (d *Draft) HeldByBackup() {
	d.HeldBy("AWS Backup", "service", "it is a recovery point of AWS Backup",
		ByHand("delete that recovery point instead, which unsnarl list --kind recovery-point shows, and AWS Backup removes it"))
}

// HeldIfDenied holds a resource whose own policy denies one of some actions to everyone. removal is the input that deletes the policy.
func (d *Draft) HeldIfDenied(document *string, removal any, actions ...string) {
	forbids := func(action string) bool {
		return slices.ContainsFunc(policy.Denies(document), func(s policy.Statement) bool { return s.Forbids(action) })
	}
	denied := val.Where(actions, forbids)
	if len(denied) == 0 {
		return
	}
	advice := "take that statement out, or delete the policy, which also lifts all else that it denies"
	if forbids(api.OperationOf(removal).Action()) {
		advice += "; the policy denies that too, so it takes the root user or AWS Support"
	}
	d.HeldBy(d.ID, "policy", "its policy denies "+text.And(denied)+" to everyone", Run(advice, CLI(removal)))
}

// From fills in the region and the profile of a site.
func (w WayOut) From(s *api.Site) graph.WayOut {
	out := graph.WayOut{Advice: w.advice, Wait: w.wait}
	region, profile := s.Region, ""
	if region == graph.Global {
		region = ""
	}
	if s.Account.Assumed && len(w.commands) > 0 {
		out.Advice += ", signed in to account " + s.Account.ID
	} else if s.Account.Profile != "" {
		profile = " --profile " + ShellWord(s.Account.Profile)
	}
	for _, c := range w.commands {
		line := Command(strings.ReplaceAll(string(c), RegionMark, RegionMark+profile)).In(region)
		out.Commands = append(out.Commands, strings.ReplaceAll(line, profileMark, profile))
	}
	return out
}

// profileMark is what remains of RegionMark in a command that has its own region. ShellWord escapes it in a value.
const profileMark = "\x01"

// At makes a command of a WayOut run in another region than the resource's.
func (c Command) At(region string) Command {
	return Command(strings.ReplaceAll(string(c), RegionMark, " --region "+ShellWord(region)+profileMark))
}

// CLI is the AWS CLI's command for a pointer to an SDK input. The kind need not be allowed to make that call.
func CLI(input any) Command { return CommandFor(api.OperationOf(input), input) }

// Words is CLI for a service whose SDK is not in the binary: Words("athena", "list-work-groups").
func Words(words ...string) Command {
	return Command("aws " + strings.Join(val.Map(words, ShellWord), " ") + RegionMark)
}

// ForEach runs a command for each id that a query picks from a listing. flag is how the command takes the id.
func ForEach(list Command, query string, do Command, flag string) Command {
	return "for id in $(" + list + " --query " + Command(ShellWord(query)) + " --output text); do " + do + Command(" "+flag+` "$id"; done`)
}

// Removing is the way out for a resource that no kind covers, given its CloudFormation type and its identifier there.
// Without a command for the type, it is otherwise.
func Removing(typeName, id string, otherwise WayOut) WayOut {
	advice, words := cftypes.Removal(typeName, id)
	if words == nil {
		return otherwise
	}
	return Run(advice, Words(words...))
}

// RemovingARN is Removing for a resource that is known only by its ARN.
func RemovingARN(arn string, otherwise WayOut) WayOut {
	typeName, id := cftypes.OfARN(arn)
	return Removing(typeName, id, otherwise)
}

// ThroughOperator is the way out for a resource that an AWS service manages for the account. Only that service may delete it.
func ThroughOperator(d *Draft) WayOut {
	for _, key := range slices.Sorted(maps.Keys(d.Tags)) {
		if strings.HasSuffix(key, "cluster-name") || strings.HasSuffix(key, ":clusterName") {
			return ByHand("scale down or delete cluster " + d.Tags[key] + ", which it serves, and AWS removes it")
		}
	}
	return ByHand("delete what it serves in that service, and AWS removes it; unsnarl history " + ShellWord(d.ID) + " shows what made it")
}
