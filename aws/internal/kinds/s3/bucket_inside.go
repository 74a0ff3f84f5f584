package s3

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const (
	foldersShown = 30
	objectsShown = 10
)

var insideBucket = kind.NewInside(lookInside, api.For((*s3.Client).ListObjectVersions), api.For((*s3.Client).ListMultipartUploads))

// survey adds up a bucket's listing.
type survey struct {
	objects []graph.ContentEntry // the current versions
	folders map[string]*tally
	current tally
	old     tally // versions that were overwritten or deleted, which still cost money
	uploads *uploads
	read    int
	written time.Time
	more    bool
}

type tally struct {
	count  int
	bytes  int64
	newest time.Time
}

func (t *tally) add(object graph.ContentEntry) {
	t.count, t.bytes, t.newest = t.count+1, t.bytes+object.Bytes, later(t.newest, object.Time)
}

func (t *tally) words(noun string) string {
	return text.Count(t.count, noun) + ", " + val.Size(t.bytes)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// lookInside lists versions, and not objects: that needs no further permission, and shows a bucket that only looks empty.
func lookInside(l *kind.Look, b bucket) (graph.Contents, error) {
	b.Uploads = nil
	_ = kind.Read(l, readUploads, &b) // the summary says if they were not read
	s := survey{folders: map[string]*tally{}, uploads: b.Uploads}
	err := api.Pages(l.Ctx, l.Site, (*s3.Client).ListObjectVersions, versionsOf(b), s.addPage)
	if err != nil || !s.more {
		return s.contents(), err
	}
	// One large folder would hide those that come after it, so ask for the folders by themselves.
	top := versionsOf(b)
	top.Delimiter = new("/")
	err = api.Pages(l.Ctx, l.Site, (*s3.Client).ListObjectVersions, top, func(page *s3.ListObjectVersionsOutput) bool {
		for _, prefix := range page.CommonPrefixes {
			s.folder(val.Str(plainKey(page, prefix.Prefix)))
		}
		return false
	})
	return s.contents(), err
}

func (s *survey) folder(name string) *tally {
	if s.folders[name] == nil {
		s.folders[name] = &tally{}
	}
	return s.folders[name]
}

func (s *survey) addPage(page *s3.ListObjectVersionsOutput) bool {
	for _, v := range page.Versions {
		object := graph.ContentEntry{Name: val.Str(plainKey(page, v.Key)), Time: val.Of(v.LastModified), Bytes: val.Of(v.Size)}
		object.Detail, s.written = val.Size(object.Bytes), later(s.written, object.Time)
		if !val.Of(v.IsLatest) {
			s.old.add(object)
			continue
		}
		s.objects = append(s.objects, object)
		s.current.add(object)
		if folder, _, nested := strings.Cut(object.Name, "/"); nested {
			s.folder(folder + "/").add(object)
		}
	}
	for _, marker := range page.DeleteMarkers {
		s.written = later(s.written, val.Of(marker.LastModified))
	}
	s.read, s.more = s.read+len(page.Versions)+len(page.DeleteMarkers), val.Of(page.IsTruncated)
	return s.read < mostDated
}

func (s *survey) contents() graph.Contents {
	c := graph.Contents{Summary: s.current.words("object"), Written: s.written}
	if s.old.count > 0 {
		c.Summary += ", and " + s.old.words("old version")
	}
	if held := val.Of(s.uploads).words(); held != "" {
		c.Summary += ", and " + held
	}
	if s.uploads == nil {
		c.Partial = "its unfinished uploads could not be read"
	}
	if s.more {
		c.Summary = "at least " + c.Summary
		c.Partial = "only its first " + text.Count(s.read, "object version") + " by name were read, since S3 cannot list by date"
	}
	folders := val.Map(slices.Sorted(maps.Keys(s.folders)), func(name string) graph.ContentEntry {
		t := s.folders[name]
		if t.count == 0 {
			return graph.ContentEntry{Name: name, Detail: "not counted"}
		}
		return graph.ContentEntry{Name: name, Time: t.newest, Bytes: t.bytes, Detail: t.words("object")}
	})
	slices.SortStableFunc(folders, graph.LatestEntryFirst)
	slices.SortStableFunc(s.objects, graph.LatestEntryFirst)
	c.Add("Top folders", folders, foldersShown)
	c.Add("Newest objects", s.objects, objectsShown)
	return c
}
