package aws

import (
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecr/types"

	"unsnarl/graph"
)

type repository struct {
	types.Repository
	Contents string // empty if it was seen to be
	Bytes    int64
	Seen     bool
}

func repositoriesIn(out *ecr.DescribeRepositoriesOutput) []repository {
	return mapped(out.Repositories, func(r types.Repository) repository { return repository{Repository: r} })
}

var _ = register(kind[repository]{
	Kind: graph.Kind{Name: "ecr-repository", Noun: "repository", Indexed: true, Touches: words("kms-key")},
	List: listBy((*ecr.Client).DescribeRepositories, &ecr.DescribeRepositoriesInput{MaxResults: new(int32(1000))}, repositoriesIn),
	Tags: tagsFrom((*ecr.Client).ListTagsForResource, func(r *graph.Resource) *ecr.ListTagsForResourceInput {
		return &ecr.ListTagsForResourceInput{ResourceArn: &r.ARN}
	}),
	Late: details(getWhile((*ecr.Client).DescribeImages,
		func(r repository) *ecr.DescribeImagesInput {
			return &ecr.DescribeImagesInput{RepositoryName: r.RepositoryName, MaxResults: new(int32(1000))}
		},
		func(r *repository, out *ecr.DescribeImagesOutput) bool {
			r.Seen = true
			for _, image := range out.ImageDetails {
				r.Contents, r.Bytes = graph.Count(len(out.ImageDetails), "image"), r.Bytes+val(image.ImageSizeInBytes)
			}
			if str(out.NextToken) != "" {
				r.Contents = "more than " + graph.Count(len(out.ImageDetails), "image")
			}
			return false
		})),
	Describe: func(d *draft, r repository) {
		d.ID, d.Name, d.ARN, d.Created = str(r.RepositoryName), str(r.RepositoryName), str(r.RepositoryArn), val(r.CreatedAt)
		d.Data, d.Monthly = r.Contents, priceImageStorage*inGiB(r.Bytes)
		d.alias(str(r.RepositoryUri))
		d.encryptedWith("encryptionConfiguration", val(r.EncryptionConfiguration).KmsKey)
		if !r.Seen {
			d.Data = "images that have not been counted"
		} else if r.Contents == "" {
			d.idle("it has no images")
		}
	},
	// One that was reviewed as empty is not forced: nobody consented to losing what was pushed since.
	Delete: writes(do((*ecr.Client).DeleteRepository, func(r repository) *ecr.DeleteRepositoryInput {
		return &ecr.DeleteRepositoryInput{RepositoryName: r.RepositoryName, Force: r.Contents != "" || !r.Seen}
	})),
})
