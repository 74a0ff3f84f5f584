package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecr"
	ecrtypes "github.com/aws/aws-sdk-go-v2/service/ecr/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

func march(day int) *time.Time { return new(time.Date(1999, time.March, day, 0, 0, 0, 0, time.UTC)) }

func TestALookInsideARepositoryReadsEveryPage(t *testing.T) {
	t.Parallel()
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		n := m.Find(m.Scan(), "app-images", "ecr-repository")
		m.Alter = func(_ api.Operation, in, out any) error {
			page := out.(*ecr.DescribeImagesOutput)
			image := ecrtypes.ImageDetail{ImageDigest: new("sha256:" + strings.Repeat("ab", 32)), ImagePushedAt: march(1)}
			if in.(*ecr.DescribeImagesInput).NextToken == nil {
				page.NextToken = new("more")
			} else {
				image.ImageTags, image.ImagePushedAt, image.LastRecordedPullTime = []string{"v2", "latest"}, march(5), march(9)
			}
			image.ImageSizeInBytes = new(int64(30 << 20))
			page.ImageDetails = []ecrtypes.ImageDetail{image}
			return nil
		}
		c := Must(m.Session.LookInside(t.Context(), n.Resource))(t)
		images := c.Lists[0].Entries
		if !n.Info.LooksInside || c.Summary != "2 images, 60 MiB" || !c.Written.Equal(*march(5)) || images[0].Name != "v2, latest" ||
			images[0].Detail != "30 MiB, pulled 1999-03-09" || images[1].Name != "untagged sha256:abababababab" {
			t.Errorf("it holds %+v", c)
		}
	})
}

func TestALookInsideAHugeBucketStopsAndStillNamesItsFolders(t *testing.T) {
	t.Parallel()
	onFixtures(t, "", func(t *testing.T, m *Modelled) {
		g, pages := m.Scan(), 0
		bucket := g.NodesThat(func(n *graph.Node) bool { return n.Kind == "s3-bucket" })[0]
		m.Alter = func(_ api.Operation, in, out any) error {
			page, listsObjects := out.(*s3.ListObjectVersionsOutput)
			if !listsObjects {
				return nil
			}
			pages++
			*page = s3.ListObjectVersionsOutput{EncodingType: s3types.EncodingTypeUrl, IsTruncated: new(true), NextKeyMarker: new(fmt.Sprint(pages))}
			if in.(*s3.ListObjectVersionsInput).Delimiter != nil {
				page.CommonPrefixes = []s3types.CommonPrefix{{Prefix: new("a+b/")}, {Prefix: new("zoo/")}}
				return nil
			}
			for i := range 1000 {
				key := fmt.Sprintf("a+b/%d-%d", pages, i)
				page.Versions = append(page.Versions, s3types.ObjectVersion{Key: &key, IsLatest: new(true), LastModified: march(pages)})
			}
			return nil
		}
		c := Must(m.Session.LookInside(t.Context(), bucket.Resource))(t)
		folders := val.Map(c.Lists[0].Entries, func(e graph.ContentEntry) string { return e.Name + " " + e.Detail })
		if pages != 11 || c.Partial == "" || c.Lists[1].Entries[0].Name != "a b/10-0" || c.Lists[1].More != 9990 ||
			strings.Join(folders, "; ") != "a b/ 10000 objects, 0 bytes; zoo/ not counted" {
			t.Errorf("after %d pages it holds %+v", pages, c)
		}
	})
}
