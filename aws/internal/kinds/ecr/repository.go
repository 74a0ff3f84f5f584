package ecr

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecr/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const priceImageStorage = 0.10 // for one GiB

type repository struct {
	types.Repository
	Contents string // "" if the repository was seen to be empty
	Bytes    int64
	Seen     bool
	More     bool       // it has images beyond those that were counted
	Used     *time.Time // its last pull or push

	Policy, Lifecycle *string
}

var repositories = kind.ListWrapped[repository](
	(*ecr.Client).DescribeRepositories, &ecr.DescribeRepositoriesInput{MaxResults: new(int32(1000))})

var _ = kind.Register(kind.Spec[repository]{
	Kind: graph.Kind{Name: "ecr-repository", Noun: "repository", Supports: true, Indexed: true, Reversal: graph.SettingsOnly,
		Differs: []string{"Contents", "Bytes", "Seen", "More"}},
	Known:  kind.Known{ARNs: "ecr:repository", Terraform: "aws_ecr_repository", Stack: "AWS::ECR::Repository"},
	List:   repositories,
	Find:   kind.FindWith(findRepositories),
	Tags:   kind.TagsByARN((*ecr.Client).ListTagsForResource, "ResourceArn"),
	Late:   kind.GetWhile((*ecr.Client).DescribeImages, imagesOf, (*repository).count),
	Inside: insideRepository,
	Policy: readPolicy,
	Describe: func(d *kind.Draft, r repository) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(r.RepositoryName), val.Str(r.RepositoryName), val.Str(r.RepositoryArn), val.Of(r.CreatedAt)
		d.Alias(val.Str(r.RepositoryUri))
		d.CalledInText(val.Str(r.RepositoryUri))
		d.Data, d.Guests = r.Contents, policy.Guests(r.Policy, d.Account)
		d.HeldIfDenied(r.Policy, &ecr.DeleteRepositoryPolicyInput{RepositoryName: r.RepositoryName}, "ecr:DeleteRepository")
		switch {
		case !r.Seen:
			d.Data = "images that have not been counted"
		case r.Contents == "":
			d.Suspect("it has no images", "a build that has yet to run may push to it")
		case !r.More || time.Since(val.Of(r.Used)) < graph.ActivityPeriod:
			d.LastUsed(r.Used, "pulled from or pushed to")
		}
		if r.Bytes > 0 {
			d.Fact("size", val.Size(r.Bytes))
		}
	},
	Price: func(r repository) kind.Cost {
		return kind.Cost{USD: priceImageStorage * val.GiB(r.Bytes), Unknown: !r.Seen || r.More}
	},
	Billed: kind.Billed(kind.Uncounted("TimedStorage-ByteHrs")),
	Links: kind.All(
		kind.EncryptedWith("encryptionConfiguration", func(r repository) *string { return val.Of(r.EncryptionConfiguration).KmsKey }),
		kind.NamesPrincipals("policyText", func(r repository) []*string { return []*string{r.Policy} }),
	),
	Mentioned: true,
	// A repository reviewed as empty is not force-deleted: nobody consented to losing images pushed since.
	Delete: kind.Do((*ecr.Client).DeleteRepository, func(r repository) *ecr.DeleteRepositoryInput {
		return &ecr.DeleteRepositoryInput{RepositoryName: r.RepositoryName, Force: r.Contents != "" || !r.Seen}
	}),
	Restore: restoreRepository,
	Retag:   kind.RetagByARN((*ecr.Client).TagResource, (*ecr.Client).UntagResource, "ResourceArn"),
})

// findRepositories carries over the image counts. A poll does not count images, so an empty repository would seem to hold some.
func findRepositories(l *kind.Look, known []repository) ([]repository, error) {
	before := val.Index(known, func(r repository) *string { return r.RepositoryName })
	all, err := kind.Fetch(l, repositories)
	return val.Map(all, func(r repository) repository {
		was := before[val.Str(r.RepositoryName)]
		r.Seen, r.Contents, r.Bytes, r.More, r.Used = was.Seen, was.Contents, was.Bytes, was.More, was.Used
		return r
	}), err
}

// count counts the first page that has any images, and reports whether to read another page.
func (r *repository) count(out *ecr.DescribeImagesOutput) bool {
	r.Contents, r.Bytes, r.Used = "", 0, nil
	r.More = val.Str(out.NextToken) != ""
	if len(out.ImageDetails) == 0 {
		r.Seen = !r.More
		return true
	}
	r.Seen = true
	r.Contents = text.Count(len(out.ImageDetails), "image")
	if r.More {
		r.Contents = "more than " + r.Contents
	}
	for _, image := range out.ImageDetails {
		r.Bytes += val.Of(image.ImageSizeInBytes)
		for _, used := range []*time.Time{image.LastRecordedPullTime, image.ImagePushedAt} {
			if val.Of(used).After(val.Of(r.Used)) {
				r.Used = used
			}
		}
	}
	return false
}

var readPolicy = kind.Get((*ecr.Client).GetRepositoryPolicy,
	func(r repository) *ecr.GetRepositoryPolicyInput {
		return &ecr.GetRepositoryPolicyInput{RepositoryName: r.RepositoryName}
	},
	func(r *repository, out *ecr.GetRepositoryPolicyOutput) { r.Policy = out.PolicyText })

func policyInput(r repository, document *string) *ecr.SetRepositoryPolicyInput {
	return &ecr.SetRepositoryPolicyInput{RepositoryName: r.RepositoryName, PolicyText: document}
}

var putPolicy = kind.OrShut(
	kind.PutPolicy((*ecr.Client).SetRepositoryPolicy, func(r repository) *string { return r.Policy }, policyInput),
	kind.Do((*ecr.Client).SetRepositoryPolicy, func(r repository) *ecr.SetRepositoryPolicyInput {
		shut := policy.Shut([]string{"ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer", "ecr:InitiateLayerUpload", "ecr:PutImage"})
		return val.When(len(policy.Denies(r.Policy)) > 0, *policyInput(r, shut))
	}))

var restoreRepository = kind.Restore[repository]{
	Needs: kind.Details(
		readPolicy,
		kind.Get((*ecr.Client).GetLifecyclePolicy,
			func(r repository) *ecr.GetLifecyclePolicyInput {
				return &ecr.GetLifecyclePolicyInput{RepositoryName: r.RepositoryName}
			},
			func(r *repository, out *ecr.GetLifecyclePolicyOutput) { r.Lifecycle = out.LifecyclePolicyText }),
	),
	Calls: kind.Writes(
		kind.Make((*ecr.Client).CreateRepository, func(_ *kind.Job, r repository) *ecr.CreateRepositoryInput {
			return &ecr.CreateRepositoryInput{
				RepositoryName: r.RepositoryName, EncryptionConfiguration: r.EncryptionConfiguration,
				ImageScanningConfiguration: r.ImageScanningConfiguration,
				ImageTagMutability:         r.ImageTagMutability, ImageTagMutabilityExclusionFilters: r.ImageTagMutabilityExclusionFilters,
			}
		}, nil),
		putPolicy,
		kind.Do((*ecr.Client).PutLifecyclePolicy, func(r repository) *ecr.PutLifecyclePolicyInput {
			return val.When(r.Lifecycle != nil, ecr.PutLifecyclePolicyInput{RepositoryName: r.RepositoryName, LifecyclePolicyText: r.Lifecycle})
		}),
	),
}
