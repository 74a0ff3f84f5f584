package elbv2

import (
	"fmt"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreListener = kind.Restore[listener]{
	Needs: kind.Get((*elb.Client).DescribeListenerAttributes,
		func(l listener) *elb.DescribeListenerAttributesInput {
			return val.When(l.hasSettings(), elb.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})
		},
		func(l *listener, out *elb.DescribeListenerAttributesOutput) { l.Settings = listenerSettings(out) }),
	Without: actionsDoWithout,
	Calls: kind.Writes(
		// Check that the port is free. If someone has put a listener there since, CreateListener would return that listener.
		kind.Await(kind.Wait{}, (*elb.Client).DescribeListeners,
			func(_ *kind.Job, l listener) *elb.DescribeListenersInput {
				return &elb.DescribeListenersInput{LoadBalancerArn: l.LoadBalancerArn, PageSize: page}
			},
			func(l *listener, out *elb.DescribeListenersOutput) (bool, error) {
				return true, l.portIsFree(out.Listeners)
			}),
		kind.NewWrite(createListener, nil, api.For((*elb.Client).CreateListener)),
		kind.DoEach((*elb.Client).AddListenerCertificates, func(l listener) []elb.AddListenerCertificatesInput {
			return val.Map(byARN(val.Where(l.ExtraCertificates, isExtra)), func(c types.Certificate) elb.AddListenerCertificatesInput {
				return elb.AddListenerCertificatesInput{ListenerArn: l.ListenerArn, Certificates: []types.Certificate{c}}
			})
		}),
		kind.Make((*elb.Client).DescribeListenerAttributes,
			func(_ *kind.Job, l listener) *elb.DescribeListenerAttributesInput {
				return val.When(len(l.Settings) > 0, elb.DescribeListenerAttributesInput{ListenerArn: l.ListenerArn})
			},
			func(l *listener, out *elb.DescribeListenerAttributesOutput) {
				l.Changes = l.Settings.changesFrom(listenerSettings(out))
			}),
		kind.DoEach((*elb.Client).ModifyListenerAttributes, func(l listener) []elb.ModifyListenerAttributesInput {
			return val.Map(l.Changes, func(batch settings) elb.ModifyListenerAttributesInput {
				return elb.ModifyListenerAttributesInput{ListenerArn: l.ListenerArn, Attributes: kind.TagList(batch, listenerAttribute)}
			})
		}),
		kind.Make((*elb.Client).ModifyListener, func(j *kind.Job, l listener) *elb.ModifyListenerInput {
			return val.When(l.setsHeaders() && !j.Closed, *l.opening())
		}, nil),
	),
	Open: kind.Do((*elb.Client).ModifyListener, listener.opening),
}

// closedNotice is a restored listener's only response until its guards are back. A later undo recognises such a listener by this text.
const closedNotice = "This service is being restored, and is not open yet."

func (l listener) closed() bool {
	return len(l.DefaultActions) == 1 && val.Str(val.Of(l.DefaultActions[0].FixedResponseConfig).MessageBody) == closedNotice
}

func (l listener) opening() *elb.ModifyListenerInput {
	return &elb.ModifyListenerInput{ListenerArn: l.ListenerArn, DefaultActions: val.Map(l.DefaultActions, actionToSend)}
}

// setsHeaders reports whether the listener adds or renames headers, which CreateListener cannot set. Until they are set, a client could
// forge the header in which a target expects the client's certificate.
func (l listener) setsHeaders() bool {
	for key, value := range l.Settings {
		if value != "" && (strings.HasSuffix(key, ".header_name") || strings.HasSuffix(key, ".header_value")) {
			return true
		}
	}
	return false
}

// createListener asks for mutual TLS in the same call, so that the listener is never without it.
func createListener(j *kind.Job, l *listener) error {
	actions := l.opening().DefaultActions
	switch {
	case j.Closed && !l.speaksHTTP():
		// Not expected to happen: a non-HTTP listener's rules can only forward and it cannot have a web ACL, so it has no known guard.
		return fmt.Errorf("a %s listener must forward, so it cannot be made before what protects it; make both by hand", l.Protocol)
	case j.Closed || l.setsHeaders():
		notice := types.FixedResponseActionConfig{StatusCode: new("503"), ContentType: new("text/plain"), MessageBody: new(closedNotice)}
		actions = []types.Action{{Type: types.ActionTypeEnumFixedResponse, FixedResponseConfig: &notice}}
	}
	out, err := api.Call(j.Ctx, j.Site, (*elb.Client).CreateListener, &elb.CreateListenerInput{
		LoadBalancerArn: l.LoadBalancerArn, Protocol: l.Protocol, Port: l.Port, SslPolicy: l.SslPolicy, AlpnPolicy: l.AlpnPolicy,
		Certificates: byARN(l.Certificates), DefaultActions: actions, MutualAuthentication: l.clientCheck(),
	})
	for _, made := range val.Of(out).Listeners {
		l.ListenerArn = made.ListenerArn
	}
	return err
}

func listenerSettings(out *elb.DescribeListenerAttributesOutput) settings {
	return settingsOf(out.Attributes, func(a types.ListenerAttribute) (key, value *string) { return a.Key, a.Value })
}

func listenerAttribute(key, value *string) types.ListenerAttribute {
	return types.ListenerAttribute{Key: key, Value: value}
}

// hasSettings reports whether AWS keeps attributes for a listener of this protocol.
func (l listener) hasSettings() bool {
	return slices.Contains([]types.ProtocolEnum{"HTTP", "HTTPS", "TCP", "GENEVE"}, l.Protocol)
}

func (l listener) portIsFree(all []types.Listener) error {
	taken := func(other types.Listener) bool {
		return val.Of(other.Port) == val.Of(l.Port) && val.Str(other.ListenerArn) != val.Str(l.ListenerArn)
	}
	if slices.ContainsFunc(all, taken) {
		return api.Answered(api.For((*elb.Client).CreateListener).Operation, "DuplicateListener", "another listener is on its port")
	}
	return nil
}

func isExtra(c types.Certificate) bool { return !val.Of(c.IsDefault) }

// byARN keeps only each certificate's ARN. AWS returns IsDefault but does not accept it.
func byARN(all []types.Certificate) []types.Certificate {
	var named []types.Certificate
	for _, c := range all {
		named = append(named, types.Certificate{CertificateArn: c.CertificateArn})
	}
	return named
}

// clientCheck returns the mutual TLS settings that AWS accepts: never the trust store's status, and only the mode unless it is "verify".
func (l listener) clientCheck() *types.MutualAuthenticationAttributes {
	check := val.Of(l.MutualAuthentication)
	check.TrustStoreAssociationStatus = ""
	switch val.Str(check.Mode) {
	case "", "off":
		return nil
	case "passthrough":
		return &types.MutualAuthenticationAttributes{Mode: check.Mode}
	}
	return &check
}
