// Package store reads and writes unsnarl's own files: saved plans, snapshots and journals.
// Each names its format and version, so that a later release can open it and an earlier one can say why it cannot.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// formatVersion is the version of each format that this release writes.
const formatVersion = 1

// header starts every file.
type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

var (
	errEmpty  = errors.New("the file is empty")
	errCutOff = errors.New("the file is cut off; make it again")
)

func notJSON(offset int64, format string) error {
	return fmt.Errorf("the file is not JSON (at byte %d), so it is no %s", offset, format)
}

// check reads a file's header, and says what is wrong with a file that is not of the wanted format.
func check(text []byte, format string) error {
	var h header
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(text, &h); {
	case len(bytes.TrimSpace(text)) == 0:
		return errEmpty
	case errors.As(err, &syntax) && errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(&h), io.ErrUnexpectedEOF):
		return errCutOff
	case errors.As(err, &syntax):
		return notJSON(syntax.Offset, format)
	case h.Format == "":
		return fmt.Errorf("the file is no %s", format)
	case h.Format != format:
		return fmt.Errorf("the file is an %s, not an %s", h.Format, format)
	case h.Version > formatVersion:
		return fmt.Errorf("the file has format version %d, and this unsnarl reads %d; upgrade unsnarl", h.Version, formatVersion)
	case h.Version < 1:
		return errors.New("the file's format version is missing, or is no whole number")
	}
	return nil
}

// WriteFile writes a file that only its owner can read. An existing file is replaced only once the new one is complete.
func WriteFile(path string, text []byte) error {
	return StreamFile(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// StreamFile is WriteFile for text that is made as it is written.
func StreamFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		// Write through a symlink or a device, instead of replacing it.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".unsnarl-*")
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Folder returns unsnarl's folder under an XDG base folder, given its variable and its default in the home folder.
func Folder(variable, fallback string) string {
	base := os.Getenv(variable)
	if base == "" {
		home, _ := os.UserHomeDir() // with no home, the folder is under the current one
		base = filepath.Join(home, filepath.FromSlash(fallback))
	}
	return filepath.Join(base, "unsnarl")
}
