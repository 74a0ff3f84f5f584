package text

import (
	"os/exec"
	"strings"
	"testing"
)

func FuzzClean(f *testing.F) {
	for _, seed := range []string{"plain", "\x1b[2J", "a\u202eb", "\u009b31m", "line\r\nbreak", "\xff\x9b", "日本語"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean := Clean(text)
		if strings.ContainsFunc(clean, func(r rune) bool { return r != '\uFFFD' && Unprintable(r) }) ||
			Clean(clean) != clean || strings.ToValidUTF8(clean, "") != clean {
			t.Errorf("Clean(%q) = %q", text, clean)
		}
	})
}

func TestQuoteMakesOneWord(t *testing.T) {
	for _, word := range []string{"", "plain", "it's", "$(echo no) `echo no`; *", "a\nb", `\'`, "~"} {
		if out, err := exec.Command("sh", "-c", "printf %s "+Quote(word)).Output(); err != nil || string(out) != word {
			t.Errorf("the shell read %q as %q (%v)", word, out, err)
		}
	}
}

func TestCountUsesThePlural(t *testing.T) {
	for noun, want := range map[string]string{"policy": "policies", "key": "keys", "alias": "aliases", "DHCP options": "DHCP options"} {
		if Count(2, noun) != "2 "+want || Count(1, noun) != "1 "+noun {
			t.Errorf("%s and %s", Count(1, noun), Count(2, noun))
		}
	}
}
