package s3

import (
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	"github.com/aws/aws-sdk-go-v2/service/s3control/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// A bucket reads the names of its access points itself, although they are a kind. A failed listing of that kind is only
// a blind spot, and S3 would refuse the bucket's delete after its objects had gone.
var readAccessPoints = kind.NewDetail(func(l *kind.Look, b *bucket) error {
	in := &s3control.ListAccessPointsInput{AccountId: &l.Account.ID, Bucket: b.Name}
	points, err := kind.Rows[types.AccessPoint](l.Ctx, l.Site, (*s3control.Client).ListAccessPoints, in)
	b.Guards.AccessPoints = val.Map(points, func(p types.AccessPoint) string { return val.Str(p.Name) })
	return api.UnlessGone(err)
}, api.For((*s3control.Client).ListAccessPoints))

const attachedTo = "{a} is attached to {b}"

var blockedByAccessPoints = kind.BlockedBy(ref.S3AccessPoint, "ListAccessPoints", attachedTo,
	func(b bucket) []string { return b.Guards.AccessPoints }, kind.Code(hasAccessPoints), func(link *graph.Link) { link.Firm = true })

func (b bucket) describeAccessPoints(d *kind.Draft) {
	if points := b.Guards.AccessPoints; len(points) > 0 {
		d.Breaks = "its access points (" + text.List(points) + ") are deleted first, and an undo does not bring them back"
		d.WouldLack(true, "its access points")
	}
}
