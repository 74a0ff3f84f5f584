package names

import (
	"slices"
	"strings"
	"unicode"
)

// AccountID reads an account's id as it is typed, or as the console shows it: 1234-5678-9012. It returns "" for anything else.
func AccountID(typed string) string {
	id := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) {
			return -1
		}
		return r
	}, typed)
	if !IsAccount(id) {
		return ""
	}
	return id
}

// regions are those of the SDK's partitions.
var regions = strings.Fields(`
	af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2 ap-southeast-1 ap-southeast-2
	ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7 ca-central-1 ca-west-1 cn-north-1 cn-northwest-1
	eu-central-1 eu-central-2 eu-isoe-west-1 eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3 eusc-de-east-1
	il-central-1 me-central-1 me-south-1 me-west-1 mx-central-1 sa-east-1 sa-west-1 us-east-1 us-east-2 us-gov-east-1 us-gov-west-1
	us-iso-east-1 us-iso-west-1 us-isob-east-1 us-isob-west-1 us-isof-east-1 us-isof-south-1 us-west-1 us-west-2`)

// KnownRegion reports whether AWS had a region of that name when this release was made.
func KnownRegion(name string) bool { return slices.Contains(regions, name) }

// RegionIn returns the first region that is a separate word of the text, or "". A region inside a resource's name does not count.
func RegionIn(text string) string {
	for _, t := range Tokenize(text) {
		if IsRegion(t.Text) {
			return t.Text
		}
	}
	return ""
}
