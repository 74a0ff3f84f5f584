package store

import (
	"encoding/json"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"unsnarl/graph"
)

const billFormat = "unsnarl bill"

// BillLasts is how long a bill is kept. AWS charges for each reading, and updates the data only three times a day.
const BillLasts = 12 * time.Hour

type billFile struct {
	header
	Checksum uint32          `json:"checksum"` // of Bill
	Bill     json.RawMessage `json:"bill"`
}

func billPath(account string) string {
	return filepath.Join(Folder("XDG_STATE_HOME", ".local/state"), "bills", url.PathEscape(account)+".json")
}

// SaveBill keeps a bill for BillLasts.
func SaveBill(b *graph.Bill) error {
	content, err := json.Marshal(b)
	if err != nil {
		return err
	}
	file, _ := json.Marshal(billFile{header{billFormat, formatVersion}, crc32.ChecksumIEEE(content), content}) // content is valid
	if err := os.MkdirAll(filepath.Dir(billPath(b.Account)), 0o700); err != nil {
		return err
	}
	return WriteFile(billPath(b.Account), file)
}

// KeptBill returns an account's bill, or nil if it must be read again: there is none, or it is old or damaged.
func KeptBill(account string, now time.Time) *graph.Bill {
	var file billFile
	var b graph.Bill
	text, err := os.ReadFile(billPath(account))
	intact := err == nil && check(text, billFormat) == nil && json.Unmarshal(text, &file) == nil &&
		crc32.ChecksumIEEE(file.Bill) == file.Checksum && json.Unmarshal(file.Bill, &b) == nil
	if !intact || b.Account != account || b.Read.After(now) || now.Sub(b.Read) >= BillLasts {
		return nil
	}
	return &b
}
