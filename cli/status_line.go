package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"unsnarl/graph/report"
)

const (
	redrawEvery = 100 * time.Millisecond
	// In a pipe, the first line of progress follows a message by firstLineAfter, and the others each other by repeatEvery.
	firstLineAfter = 3 * time.Second
	repeatEvery    = 10 * time.Second
	barWidth       = 10
)

// statusLine shares standard error between messages and progress. On a terminal, progress is one line that redraws itself, and that
// a message erases. In a pipe it is a plain line now and then. Any goroutine may use it.
type statusLine struct {
	out io.Writer

	mu     sync.Mutex
	drawn  bool
	hidden bool
	due    time.Time // of the next line of progress in a pipe
}

func newStatusLine(out io.Writer) *statusLine {
	return &statusLine{out: out, due: time.Now().Add(firstLineAfter)}
}

// width returns 0 if the line cannot be redrawn, as in a pipe.
func (s *statusLine) width() int {
	if !isTerminal(s.out) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, _ := term.GetSize(s.out.(*os.File).Fd()) // with no size it is treated as a pipe
	return width
}

// show says how far some work has come. On a terminal, a bar goes before the words while done is short of total.
func (s *statusLine) show(done, total int, words string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch width := s.width(); {
	case s.hidden:
	case width > 0:
		if done < total {
			words = bar(done, total) + " " + words
		}
		// A line that wraps cannot be erased, so leave room for the terminal to echo ^C.
		s.write("\r" + ansi.Truncate(words, width-len("^C")-1, "…") + ansi.EraseLineRight)
		s.drawn = true
	case !time.Now().Before(s.due):
		s.write(words + "\n")
		s.due = time.Now().Add(repeatEvery)
	}
}

// showReads shows a wait's progress, if it has lasted: "Planning: 120/300 reads, 12 s".
func (s *statusLine) showReads(doing string, w report.Wait) {
	if progress := w.Progress(); progress != "" {
		done, total := w.Reads()
		s.show(done, total, doing+": "+progress)
	}
}

func bar(done, total int) string {
	b := progress.New(progress.WithWidth(barWidth), progress.WithoutPercentage(), progress.WithFillCharacters('█', '░'))
	b.FullColor, b.EmptyColor = lipgloss.NoColor{}, lipgloss.NoColor{}
	return b.ViewAs(float64(done) / float64(total))
}

// say writes a message that stays.
func (s *statusLine) say(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.eraseLocked()
	s.write(message + "\n")
	s.due = time.Now().Add(firstLineAfter)
}

func (s *statusLine) erase() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.eraseLocked()
}

// hide keeps progress off the screen, or lets it back, so that it does not overwrite a prompt.
func (s *statusLine) hide(hidden bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.eraseLocked()
	s.hidden = hidden
}

func (s *statusLine) eraseLocked() {
	if s.drawn {
		s.write("\r" + ansi.EraseLineRight)
		s.drawn = false
	}
}

func (s *statusLine) write(text string) {
	_, _ = io.WriteString(s.out, text) // there is nowhere left to report a failure
}
