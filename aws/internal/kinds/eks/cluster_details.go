package eks

import (
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// answers reports whether the cluster is in a state in which EKS can list its contents.
func (c cluster) answers() bool {
	return !c.registered() && (c.Status == types.ClusterStatusActive || c.Status == types.ClusterStatusUpdating)
}

var capabilities = kind.Get((*eks.Client).ListCapabilities,
	func(c cluster) *eks.ListCapabilitiesInput {
		return val.When(c.answers(), eks.ListCapabilitiesInput{ClusterName: c.Name})
	},
	func(c *cluster, out *eks.ListCapabilitiesOutput) {
		names := val.Map(out.Capabilities, func(s types.CapabilitySummary) string { return val.Str(s.CapabilityName) })
		c.Capabilities = val.Union(c.Capabilities, names)
	})

var addonRoles = kind.NewDetail(func(l *kind.Look, c *cluster) error {
	if !c.answers() {
		return nil
	}
	names, err := kind.Rows[string](l.Ctx, l.Site, (*eks.Client).ListAddons, &eks.ListAddonsInput{ClusterName: c.Name})
	if err != nil {
		return api.UnlessGone(err)
	}
	c.AddonRoles, err = api.Gather(names, func(name string) ([]string, error) {
		out, err := api.Call(l.Ctx, l.Site, (*eks.Client).DescribeAddon, &eks.DescribeAddonInput{ClusterName: c.Name, AddonName: &name})
		return val.One(val.Of(val.Of(out).Addon).ServiceAccountRoleArn), api.UnlessGone(err)
	})
	return err
}, api.For((*eks.Client).ListAddons), api.For((*eks.Client).DescribeAddon))

var podRoles = kind.NewDetail(func(l *kind.Look, c *cluster) error {
	if !c.answers() {
		return nil
	}
	list := &eks.ListPodIdentityAssociationsInput{ClusterName: c.Name}
	all, err := kind.Rows[types.PodIdentityAssociationSummary](l.Ctx, l.Site, (*eks.Client).ListPodIdentityAssociations, list)
	if err != nil {
		return api.UnlessGone(err)
	}
	roles, err := api.Gather(all, func(a types.PodIdentityAssociationSummary) ([]string, error) {
		in := &eks.DescribePodIdentityAssociationInput{ClusterName: c.Name, AssociationId: a.AssociationId}
		out, err := api.Call(l.Ctx, l.Site, (*eks.Client).DescribePodIdentityAssociation, in)
		found := val.Of(val.Of(out).Association)
		return append(val.One(found.RoleArn), val.One(found.TargetRoleArn)...), api.UnlessGone(err)
	})
	c.PodRoles = val.Union(roles)
	return err
}, api.For((*eks.Client).ListPodIdentityAssociations), api.For((*eks.Client).DescribePodIdentityAssociation))
