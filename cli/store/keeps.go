package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/names"
)

const (
	keepsFormat = "unsnarl keeps"
	keepsLimit  = 64 << 20

	lockRetry    = 20 * time.Millisecond
	lockPatience = 30 * time.Second
)

// Keep is the operator's decision that a resource must not be deleted.
type Keep struct {
	graph.Key
	Name   string `json:"name,omitempty"`
	ARN    string `json:"arn,omitempty"`
	Reason string `json:"reason"`
	Date   string `json:"date,omitempty"`  // only for people to read
	Until  string `json:"until,omitempty"` // see graph.Keep
}

func (k Keep) ForModel() graph.Keep { return graph.Keep{Key: k.Key, Reason: k.Reason, Until: k.Until} }

type keepsFile struct {
	header
	Keeps []Keep `json:"keeps"`
}

// ReadKeeps fails on any file that it cannot read. Only a missing file counts as empty.
func ReadKeeps(path string) ([]Keep, error) {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseKeeps(saved)
}

func parseKeeps(saved []byte) ([]Keep, error) {
	text, err := clue.ReadText(bytes.NewReader(saved), keepsLimit)
	if err != nil {
		return nil, err
	}
	if err := check(text, keepsFormat); err != nil {
		return nil, err
	}
	var file keepsFile
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	if file.Keeps == nil {
		return nil, errors.New("the file is damaged: its list of keeps is missing")
	}
	for i := range file.Keeps {
		if err := file.Keeps[i].tidy(); err != nil {
			return nil, fmt.Errorf("keep %d %w", i+1, err)
		}
	}
	return file.Keeps, nil
}

// tidy normalises a hand-typed keep. A field that can never match is an error, since the keep would protect nothing.
func (k *Keep) tidy() error {
	typed := k.Account
	k.Key = graph.Key{Account: names.AccountID(typed), Region: tidy(k.Region), Kind: tidy(k.Kind), ID: strings.TrimSpace(k.ID)}
	switch {
	case k.ID == "":
		return errors.New("has no id")
	case k.Account == "" && strings.TrimSpace(typed) != "":
		return fmt.Errorf("has the account %q, which is no 12-digit account id", typed)
	case k.Region != "" && k.Region != graph.Global && !names.KnownRegion(k.Region):
		return fmt.Errorf("has the region %q, which is none that unsnarl knows; write one such as us-east-1, or leave it out", k.Region)
	}
	return nil
}

func tidy(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// EditKeeps changes the file under a lock, so that concurrent writers lose no keep. It does not overwrite a damaged file.
func EditKeeps(ctx context.Context, path string, edit func([]Keep) []Keep) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Resolve a symlink, so that its target is replaced atomically and no reader sees half a file.
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = target
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("it could not be locked: %w", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	keeps, err := ReadKeeps(path)
	if err != nil {
		return err
	}
	text, err := JSON(keepsFile{header{keepsFormat, formatVersion}, append([]Keep{}, edit(keeps)...)})
	if err != nil {
		return err
	}
	return WriteFile(path, text)
}
