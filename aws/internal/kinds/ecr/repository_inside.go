package ecr

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecr/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const (
	imagesRead  = 10_000
	imagesShown = 50
)

var insideRepository = kind.NewInside(lookInside, api.For((*ecr.Client).DescribeImages))

func imagesOf(r repository) *ecr.DescribeImagesInput {
	// Without the filter, archived images are left out.
	every := &types.DescribeImagesFilter{ImageStatus: types.ImageStatusFilterAny}
	return &ecr.DescribeImagesInput{RepositoryName: r.RepositoryName, MaxResults: new(int32(1000)), Filter: every}
}

func lookInside(l *kind.Look, r repository) (graph.Contents, error) {
	var images []graph.ContentEntry
	more := false
	err := api.Pages(l.Ctx, l.Site, (*ecr.Client).DescribeImages, imagesOf(r), func(page *ecr.DescribeImagesOutput) bool {
		images, more = append(images, val.Map(page.ImageDetails, imageEntry)...), val.Str(page.NextToken) != ""
		return len(images) < imagesRead
	})
	var c graph.Contents
	var bytes int64
	for _, image := range images {
		bytes += image.Bytes
	}
	c.Summary = text.Count(len(images), "image") + ", " + val.Size(bytes)
	if more {
		c.Summary = "at least " + c.Summary
		c.Partial = "only " + text.Count(len(images), "image") + " were read, and ECR lists them in no order"
	}
	slices.SortStableFunc(images, graph.LatestEntryFirst)
	if len(images) > 0 {
		c.Written = images[0].Time
	}
	c.Add("Newest images", images, imagesShown)
	return c, err
}

func imageEntry(image types.ImageDetail) graph.ContentEntry {
	const shortDigest = len("sha256:") + 12
	digest, bytes := val.Str(image.ImageDigest), val.Of(image.ImageSizeInBytes)
	pulled := "no pull recorded"
	if image.LastRecordedPullTime != nil {
		pulled = "pulled " + image.LastRecordedPullTime.UTC().Format(time.DateOnly)
	}
	return graph.ContentEntry{
		Name: cmp.Or(strings.Join(image.ImageTags, ", "), "untagged "+digest[:min(len(digest), shortDigest)]),
		Time: val.Of(image.ImagePushedAt), Bytes: bytes, Detail: val.Size(bytes) + ", " + pulled,
	}
}
