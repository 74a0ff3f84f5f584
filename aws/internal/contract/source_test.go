package contract

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
)

// source reads and type-checks the packages beneath aws.
type source struct {
	files    *token.FileSet
	packages []listedPackage
	importer types.Importer
}

// listedPackage is a part of what go list prints.
type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

// loadSource takes the types of imports from the build cache, where building this test has put them.
func loadSource(t *testing.T) *source {
	args := []string{"list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles"}
	build, _ := debug.ReadBuildInfo()
	for _, setting := range build.Settings {
		if setting.Key == "-race" || setting.Key == "-trimpath" { // with other flags, go would compile the SDK again
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	list := exec.CommandContext(t.Context(), "go", append(args, "unsnarl/aws")...)
	list.Stderr = t.Output()
	s, exports := &source{files: token.NewFileSet()}, map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(Must(list.Output())(t))); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		exports[p.ImportPath] = p.Export
		if strings.HasPrefix(p.ImportPath, "unsnarl/aws") {
			s.packages = append(s.packages, p)
		}
	}
	s.importer = importer.ForCompiler(s.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return s
}

// containing parses the packages that have some text in a file.
func (s *source) containing(t *testing.T, text string) [][]*ast.File {
	var all [][]*ast.File
	for _, p := range s.packages {
		paths := val.Map(p.GoFiles, func(name string) string { return filepath.Join(p.Dir, name) })
		read := func(path string) string { return string(Must(os.ReadFile(path))(t)) }
		if slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(read(path), text) }) {
			all = append(all, val.Map(paths, func(path string) *ast.File { return s.parse(t, path, read(path)) }))
		}
	}
	return all
}

func (s *source) parse(t *testing.T, path, text string) *ast.File {
	return Must(parser.ParseFile(s.files, path, text, parser.SkipObjectResolution))(t)
}

func (s *source) check(t *testing.T, files []*ast.File) *types.Info {
	info := &types.Info{Instances: map[*ast.Ident]types.Instance{}, Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: s.importer}
	Must(config.Check(files[0].Name.Name, s.files, files, info))(t)
	return info
}
