package elbv2

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// readPinned sets Pinned if AWS would refuse the function as a restored group's target. An undo never widens a function's policy.
var readPinned = kind.NewDetail(func(l *kind.Look, r *registration) error {
	if r.Group.TargetType != types.TargetTypeEnumLambda {
		return nil
	}
	out, err := api.Call(l.Ctx, l.Site, (*lambda.Client).GetPolicy, &lambda.GetPolicyInput{FunctionName: r.Id})
	r.Pinned = !admitsACopy(val.Str(val.Of(out).Policy), val.Str(r.TargetGroupArn))
	return api.UnlessGone(err)
}, api.For((*lambda.Client).GetPolicy))

// permission is a statement as Lambda's AddPermission writes it.
type permission struct {
	Effect    string
	Principal struct{ Service string }
	Condition struct{ ArnLike map[string]string }
}

// admitsACopy reports whether a function's policy admits any target group with this group's name, whatever its id.
func admitsACopy(policy, group string) bool {
	var document struct{ Statement []json.RawMessage }
	_ = json.Unmarshal([]byte(policy), &document) // a policy that does not parse admits nothing
	named := group[:strings.LastIndex(group, "/")+1]
	return slices.ContainsFunc(document.Statement, func(statement json.RawMessage) bool {
		var p permission
		if json.Unmarshal(statement, &p) != nil || p.Effect != "Allow" || !strings.HasPrefix(p.Principal.Service, "elasticloadbalancing.") {
			return false
		}
		if !strings.Contains(strings.ToLower(string(statement)), "aws:sourcearn") {
			return true
		}
		stem, open := strings.CutSuffix(p.Condition.ArnLike["AWS:SourceArn"], "*")
		return open && strings.HasPrefix(named, stem)
	})
}
