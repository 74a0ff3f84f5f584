package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"unsnarl/graph"
)

// snapshotParts is a snapshot whose resources were decoded one at a time, so that its text was never all in memory.
type snapshotParts struct {
	frame     []byte // the document without its resources
	resources []*graph.Resource
	// damage is the first value of the wrong type. It is reported after the header is checked, since a later release may have written it.
	damage error

	decoder   *json.Decoder
	phrases   phrasebook
	described bool // keep Resource.Raw
}

var errNoSnapshot = errors.New("the file is no " + snapshotFormat)

func splitSnapshot(text io.Reader, described bool) (*snapshotParts, error) {
	s := &snapshotParts{decoder: json.NewDecoder(text), phrases: phrasebook{}, described: described}
	err := s.readDocument()
	var syntax *json.SyntaxError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutOff
	case errors.As(err, &syntax):
		return nil, s.notJSON()
	}
	return s, err
}

func (s *snapshotParts) notJSON() error { return notJSON(s.decoder.InputOffset()+1, snapshotFormat) }

func (s *snapshotParts) readDocument() error {
	opening, err := s.decoder.Token()
	switch {
	case errors.Is(err, io.EOF):
		return errEmpty
	case err != nil:
		return err
	case opening != json.Delim('{'):
		return errNoSnapshot
	}
	fields := map[string]json.RawMessage{}
	for s.decoder.More() {
		token, err := s.decoder.Token()
		var value json.RawMessage
		switch name := fmt.Sprint(token); {
		case err != nil:
		case name == "resources":
			err = s.readResources()
		default:
			err = s.decoder.Decode(&value)
			fields[name] = value
		}
		if err != nil {
			return err
		}
	}
	if _, err := s.decoder.Token(); err != nil {
		return err
	}
	if _, err := s.decoder.Token(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, s.notJSON()) // something follows the document
	}
	s.frame, err = encode(fields, "")
	return err
}

func (s *snapshotParts) readResources() error {
	opening, err := s.decoder.Token()
	switch {
	case err != nil || opening == nil:
		return err
	case opening != json.Delim('['):
		return errNoSnapshot
	}
	s.resources = []*graph.Resource{}
	for s.decoder.More() {
		var r *graph.Resource
		err := s.decoder.Decode(&r)
		switch {
		case r == nil && err != nil:
			return err // the entry could not even be read
		case r != nil && !s.described:
			r.Raw = nil
		}
		s.phrases.shrink(r)
		s.resources, s.damage = append(s.resources, r), cmp.Or(s.damage, err)
	}
	_, err = s.decoder.Token()
	return err
}

// phrasebook holds one copy of each string that resources repeat. In a scan they share these; decoding makes a copy for each.
type phrasebook map[string]string

func (book phrasebook) share(phrases ...*string) {
	for _, phrase := range phrases {
		if *phrase == "" {
			continue
		}
		if known, ok := book[*phrase]; ok {
			*phrase = known
		} else {
			book[*phrase] = *phrase
		}
	}
}

// shrink makes a decoded resource share its repeated strings, and gives back the spare room in its links.
func (book phrasebook) shrink(r *graph.Resource) {
	if r == nil {
		return
	}
	book.share(&r.Account, &r.Region, &r.Kind, &r.VPC, &r.Pool, &r.Data, &r.ForGood, &r.Caveat)
	if cap(r.Links) > len(r.Links) {
		r.Links = slices.Clone(r.Links)
	}
	for i := range r.Links {
		link := &r.Links[i]
		book.share((*string)(&link.Relation), &link.To.Kind, &link.To.ID, &link.To.Region, &link.Why, &link.Field, &link.Code)
	}
	for i := range r.Notes {
		book.share(&r.Notes[i])
	}
	if rule := r.OrphanRule; rule != nil {
		book.share(&rule.Reason, &rule.Brief, &rule.UnseenUser)
	}
}
