package idlist

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	volume  = "vol-0aa11bb22cc33dd01"
	address = "eipalloc-0aa11bb22cc33dd02"
	target  = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/73e2d6bc24d8a067,i-0aa11bb22cc33dd03,80"
)

// brief writes each row as ID=DECISION.
func brief(l *List) string {
	var rows []string
	for _, r := range l.Rows {
		rows = append(rows, strings.TrimSuffix(r.Ref()+"="+string(r.Decision), "="))
	}
	return strings.Join(rows, " ")
}

var readable = func() map[string][2]string {
	answered, plain := volume+"=delete -logs=keep "+address, volume+" "+address
	clean := "id,name,decision\n" + volume + ",a,delete\n'-logs,keep,keep\n" + address + ",\"b, c\",\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	return map[string][2]string{
		"clean":                       {clean, answered},
		"a BOM and CRLF":              {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), answered},
		"only CR":                     {strings.ReplaceAll(clean, "\n", "\r"), answered},
		"UTF-16 and tabs":             {wide, answered},
		"a sep line":                  {"sep=;\n" + strings.ReplaceAll(clean, ",", ";"), answered},
		"a title, blanks and a total": {"Clean-up, March,\n,,\n" + clean + ",,\n\nTotal,3,\n", answered},
		"case and spaces":             {" ID ; Your decision (?) \n" + volume + "; Delete\u00a0\n-logs;KEEP\n" + address + "\n", answered},
		"joined files":                {"id,decision\n" + volume + ",delete\nid,kind,decision\n-logs,,keep\n" + address, answered},
		"Markdown": {"Ours\n\n| id | decision |\n|---|---|\n| " + volume + " | **delete** |\n\n## The rest\n\n| id | decision |\n|:--|--|\n" +
			"| \\-logs | keep |\n| " + address + " | |\n", answered},
		"a longer heading":   {strings.Replace(clean, "decision", "decision of the team", 1), answered},
		"a title with an id": {"Ticket,ID\n" + clean, answered},
		"Tag Editor":         {"Identifier,Service,Type,Region,Tag: life\n" + volume + ",EC2,Volume,us-east-1,keep\n", volume},
		"one on each line":   {"# old\n\n " + volume + " \n- " + address + "\n", plain},
		"all on one line":    {volume + "\t" + address + ",\n", plain},
		"one column":         {"id\n\"" + target + "\"\n\"my web server\"\n", target + " my web server"},
		"an id with commas":  {target, target},
	}
}()

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, c := range readable {
		l, err := Read(strings.NewReader(c[0]))
		if err != nil || brief(l) != c[1] || l.Decides != strings.Contains(c[1], "=") {
			t.Errorf("%s: got %+v (%v), want %s", name, l, err, c[1])
		}
	}
}

var unreadable = map[string]string{
	"\n \n":            "empty",
	"id,decision\n,\n": "empty",
	"PK\x03\x04\x14\x00\x06\x00[Content_Types].xml": "save the sheet as CSV",
	"Ours\nid;decision\na;keep\nb;maybe later\n":    `line 4: the decision "maybe later"`,
	"id,decision\n,keep\n":                          "line 2: it has the decision keep, but no id",
	"id,decision,Decision\na,delete,keep\n":         "line 1: the header has a second column",
	"id,action\na,\nb,keep\n":                       "line 3: it says keep in column 2, which is not headed decision",
	"id,decision\na,delete,keep\n":                  "line 2: it says keep in column 3",
	"id\n" + volume + ";keep\n":                     "line 2: ",
	"id,decision\n\"a,delete\nb,keep\n":             "line 2: its quotation marks",
	"id,region\na,Virginia\n":                       `line 2: "Virginia" is not a region`,
	"id,decision\ncaf\xe9,keep\n":                   "line 2: \"caf\ufffd\" is not UTF-8",
	volume + ",delete\n":                            "line 1: ",
	volume + " ask Bob first\n":                     "no header names",
	volume + "\nKeep these:\n" + address:            "line 2: \"Keep these:\" looks like a decision",
}

func TestWhatCouldBeMisreadIsRefusedWithItsLine(t *testing.T) {
	for content, want := range unreadable {
		if _, err := Read(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.csv"))
	if err != nil || file.Truncate(mostBytes+1) != nil {
		t.Fatal(err)
	}
	_, err = Read(file)
	if at, _ := file.Seek(0, io.SeekCurrent); !strings.Contains(fmt.Sprint(err), "100 MB") || at != 0 || file.Close() != nil {
		t.Errorf("got %v after %d bytes", err, at)
	}
}

func TestCopiedCellsNeedNoHeader(t *testing.T) {
	l, certain, err := ReadPasted("scratch\t" + volume + "\t16.00\tDelete\n" +
		"reports\tdb-instance\teu-west-1\tdelete\tkeep\n" + address + "\t\t\n")
	if err != nil || certain || brief(l) != volume+"=delete reports=keep "+address || l.Rows[1].Kind != "db-instance" || !l.Decides {
		t.Errorf("got %+v (%v)", l, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readable {
		f.Add(c[0])
	}
	for content := range unreadable {
		f.Add(content)
	}
	g := account()
	f.Fuzz(func(t *testing.T, content string) {
		saved, err := Read(strings.NewReader(content))
		pasted, _, pasteErr := ReadPasted(content)
		for l, err := range map[*List]error{saved: err, pasted: pasteErr} {
			if err == nil {
				for _, r := range l.Rows {
					if r.ID+r.ARN == "" || r.Line < 1 || r.Decision != "" && !l.Decides {
						t.Fatalf("it read the row %+v", r)
					}
				}
				_, err = l.Match(g, nil)
			}
			if strings.ContainsAny(fmt.Sprint(err), "\x1b\r\x00") {
				t.Fatalf("the error is not safe to print: %q", err)
			}
		}
	})
}
