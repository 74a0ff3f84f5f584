package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/clue"
)

const (
	configVersion = 1
	configLimit   = 1 << 20
)

type config struct {
	Version          int         `yaml:"version"`
	Keep             []*keepRule `yaml:"keep"`
	ReadOnlyAccounts []*string   `yaml:"read_only_accounts"`
}

type keepRule struct {
	Tag  string `yaml:"tag"`
	Name string `yaml:"name"`
	ID   string `yaml:"id"`
	Kind string `yaml:"kind"`
}

// loadConfig never fails open: only a default file that does not exist counts as empty.
func loadConfig(path string) (config, error) {
	if path == "" {
		for _, name := range []string{"config.yaml", "config.yml"} {
			candidate := filepath.Join(store.Folder("XDG_CONFIG_HOME", ".config"), name)
			if _, err := os.Lstat(candidate); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if path != "" {
				return config{}, usagef("there are two configs, %s and %s; keep one", path, candidate)
			}
			path = candidate
		}
	}
	if path == "" {
		return config{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return config{}, usagef("the config %s: %w", path, withoutPath(err))
	}
	c, err := parseConfig(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return config{}, usagef("the config %s: %w", path, withoutPath(err))
	}
	return c, nil
}

var (
	unknownKey = regexp.MustCompile(`field (\S+) not found in type cli\.(\w+)`)
	accountID  = regexp.MustCompile(`^\d{12}$`)
	goTypes    = strings.NewReplacer("yaml: unmarshal errors:\n  ", "", "yaml: ", "", "cannot unmarshal", "found", "into []*cli.keepRule", "where a list of rules belongs",
		"into cli.keepRule", "where a rule such as {tag: env=prod} belongs", "into cli.config", "where the keys version, keep and read_only_accounts belong",
		"into []*string", "where a list belongs", "into string", "where text belongs", "into int", "where a number belongs", "!!", "",
		"found character that cannot start any token", "YAML allows no tab for indenting, and no ` or @ to start a value")
)

func parseConfig(r io.Reader) (config, error) {
	var c config
	text, err := clue.ReadText(r, configLimit)
	if err != nil {
		return c, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&c)
	if c.Version > configVersion {
		return c, fmt.Errorf("it has format version %d, and this unsnarl reads %d; upgrade unsnarl", c.Version, configVersion)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return c, errors.New(goTypes.Replace(unknownKey.ReplaceAllStringFunc(err.Error(), explainKey)))
	}
	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return c, errors.New("it holds a second YAML document, whose rules would be ignored; remove the --- line")
	}
	for i, rule := range c.Keep {
		if err := rule.check(); err != nil {
			return c, fmt.Errorf("keep rule %d: %w", i+1, err)
		}
	}
	for _, id := range c.ReadOnlyAccounts {
		if id == nil {
			return c, errors.New("read_only_accounts has an empty entry")
		} else if !accountID.MatchString(*id) {
			return c, fmt.Errorf("read_only_accounts: %q is not a 12-digit account id", *id)
		}
	}
	return c, nil
}

func explainKey(message string) string {
	match := unknownKey.FindStringSubmatch(message)
	if match[2] == "keepRule" {
		return fmt.Sprintf("unknown key %q; a keep rule takes tag, name, id and kind", match[1])
	}
	return fmt.Sprintf("unknown key %q; the keys are version, keep and read_only_accounts", match[1])
}

func (r *keepRule) check() error {
	if r == nil || *r == (keepRule{}) {
		return errors.New("it is empty; give it a tag, name, id or kind")
	}
	key, value, hasValue := strings.Cut(r.Tag, "=")
	if r.Tag != "" && key == "" {
		return fmt.Errorf("the tag %q has no key", r.Tag)
	}
	// A rule that can match nothing would keep nothing, silently.
	for _, text := range []string{key, value, r.Name, r.ID} {
		if text != strings.TrimSpace(text) || text != graph.Clean(text) || strings.ContainsAny(text, "“”‘’") {
			return fmt.Errorf("%q has stray spaces, curly quotes or invisible characters", text)
		}
	}
	if hasValue && value == "" {
		return fmt.Errorf("the tag %q has no value; write %s to match any", r.Tag, key)
	}
	if r.Kind != "" {
		return checkKind(r.Kind)
	}
	return nil
}

func (c config) rules() []graph.KeepRule {
	var rules []graph.KeepRule
	for _, r := range c.Keep {
		rules = append(rules, graph.KeepRule(*r))
	}
	return rules
}

func (c config) readOnlyAccounts() []string {
	var ids []string
	for _, id := range c.ReadOnlyAccounts {
		ids = append(ids, *id)
	}
	return ids
}
