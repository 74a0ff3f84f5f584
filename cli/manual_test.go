package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// example is a command in a console block of the manual, with the output that the page shows beneath it.
type example struct {
	command string
	shown   []string
}

var (
	// A command may read from an echo, write to a file, and say its exit code if that is not 0.
	exampleCommand = regexp.MustCompile(`^(?:echo "([^"]*)" \| )?unsnarl ([^|>#]*)(?:> \S+ *)?(?:# exits (\d))?$`)
	shellWord      = regexp.MustCompile(`"[^"]*"|\S+`)
	elapsedSeconds = regexp.MustCompile(`\bin \d+ s\b`)
	markdownLink   = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	codeBlock      = regexp.MustCompile("(?s)```.*?```")
	notInAnchor    = regexp.MustCompile(`[^a-z0-9 -]`)
)

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// examplesIn returns the commands of a page's console blocks. It fails on a command in another block, which no test would run.
func examplesIn(t *testing.T, page string) []example {
	var examples []example
	var block string
	for line := range strings.Lines(page) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			block = line[3:]
		case block == "console" && strings.HasPrefix(line, "$ "):
			examples = append(examples, example{command: line[2:]})
		case strings.HasPrefix(line, "$ "), block == "sh" && strings.HasPrefix(line, "unsnarl "):
			t.Errorf("%q is outside a console block", line)
		case block == "console" && line != "" && line != "...":
			last := &examples[len(examples)-1]
			last.shown = append(last.shown, line)
		}
	}
	return examples
}

// shownLine matches a whole line of output. "..." stands for any text, and a run may take any number of seconds.
func shownLine(line string) *regexp.Regexp {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
	return regexp.MustCompile(`(?m)^ *` + elapsedSeconds.ReplaceAllLiteralString(pattern, `in \d+ s`) + `$`)
}

// follow runs an example, and checks its exit code and that the lines shown appear in that order.
func (sh *shell) follow(e example) {
	parts := exampleCommand.FindStringSubmatch(e.command)
	if parts == nil {
		sh.Fatalf("this test cannot run %q", e.command)
	}
	args := shellWord.FindAllString(parts[2], -1)
	for i, arg := range args {
		args[i] = strings.Trim(arg, `"`)
	}
	code, _ := strconv.Atoi(parts[3]) // 0 if the page gives none
	sh.stdin = parts[1]
	r := sh.want(code, "", args...)
	rest := r.err + r.out
	for _, line := range e.shown {
		at := shownLine(line).FindStringIndex(rest)
		if at == nil {
			sh.Errorf("the page shows %q, but %s printed:\n%s%s", line, e.command, r.err, r.out)
			return
		}
		rest = rest[at[1]:]
	}
}

// A command with --demo gets a fresh account, as a reader's does. The others of a page share one copy of the demo's account.
func TestTheManualsCommandsPrintWhatItShows(t *testing.T) {
	for _, path := range []string{"README.md", "docs/tutorial.md", "docs/recipes.md", "docs/applications.md", "docs/model.md"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			examples := examplesIn(t, readPage(t, filepath.Join("..", path)))
			if len(examples) == 0 {
				t.Fatal("the page has no command")
			}
			inDemo(t, func(sh *shell) {
				for _, e := range examples {
					sh.follow(e)
				}
			})
		})
	}
}

// anchorsIn returns the anchors that GitHub gives a page's headings.
func anchorsIn(page string) []string {
	var anchors []string
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "#") {
			words := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
			anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
		}
	}
	return anchors
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		prose := codeBlock.ReplaceAllString(readPage(t, page), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s has a broken link: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsIn(readPage(t, target)), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", page, anchor, target)
			}
		}
	}
}
