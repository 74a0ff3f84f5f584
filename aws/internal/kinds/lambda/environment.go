package lambda

import (
	"cmp"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/text"
)

// environments returns each environment variable once, even if several versions have it.
func (f function) environments() []kind.Text {
	var texts []kind.Text
	seen := map[[2]string]bool{}
	for i, v := range f.versions() {
		for _, variable := range kind.Texts("Environment", val.Of(v.Environment).Variables) {
			if seen[[2]string{variable.Field, variable.Value}] {
				continue
			}
			seen[[2]string{variable.Field, variable.Value}] = true
			if i > 0 {
				variable.Field += " of a published version"
			}
			texts = append(texts, variable)
		}
	}
	return texts
}

// noteSealed records what Lambda withheld. Without kms:Decrypt on the function's key, a reply has an error in place of the variables.
func (f function) noteSealed(d *kind.Draft) {
	versions := f.versions()
	if i := slices.IndexFunc(versions, func(v holdings) bool { return val.Of(v.Environment).Error != nil }); i >= 0 {
		d.Sealed("environment", withheld(i, versions[i].Environment.Error.ErrorCode))
	}
	if i := slices.IndexFunc(versions, func(v holdings) bool { return val.Of(v.ImageConfigResponse).Error != nil }); i >= 0 {
		d.Sealed("image settings", withheld(i, versions[i].ImageConfigResponse.Error.ErrorCode))
	}
}

// withheld says why a part of one of a function's versions is missing.
func withheld(version int, code *string) string {
	why := "Lambda answered " + cmp.Or(val.Str(code), "with an error")
	if version > 0 {
		why += " for a published version"
	}
	return why + "; under a customer key it takes kms:Decrypt"
}

// readImage fails if the reply has an error in place of the image's address.
var readImage = kind.NewDetail(func(l *kind.Look, f *function) error {
	if f.PackageType != types.PackageTypeImage {
		return nil
	}
	out, err := api.Call(l.Ctx, l.Site, (*lambda.Client).GetFunction, functionInput(*f))
	code := val.Of(val.Of(out).Code)
	f.ImageURI = code.ImageUri
	if code.Error != nil && code.ImageUri == nil {
		return errors.New("Lambda answered " + text.Clean(val.Str(code.Error.ErrorCode)) + " in place of its address")
	}
	return api.UnlessGone(err)
}, api.For((*lambda.Client).GetFunction))
