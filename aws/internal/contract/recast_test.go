package contract

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

// val.Recast copies through JSON, which leaves out a field whose two types do not fit. No fixture fills every field, so this
// test compares the types themselves, at every use in the source.
func TestEveryRecastFits(t *testing.T) {
	t.Parallel()
	source, neverSet := loadSource(t), map[string]bool{}
	for _, pkg := range source.containing(t, "Recast[") {
		for _, use := range recastsIn(source.check(t, pkg)) {
			for _, fault := range use.misfits() {
				field, _, _ := strings.Cut(short(use.plain(use.from))+fault, " ")
				if _, listed := unions[field]; listed {
					neverSet[field] = true
				} else {
					t.Errorf("%s: Recast would lose %s", source.files.Position(use.at.Pos()), fault)
				}
			}
		}
	}
	for field := range unions {
		if !neverSet[field] {
			t.Errorf("no Recast meets %s; take it out of unions", field)
		}
	}
}

func TestAFieldThatDoesNotFitIsFound(t *testing.T) {
	t.Parallel()
	source := loadSource(t)
	for _, c := range []struct{ from, to, want string }{
		{"struct{ Size *int32; Only bool }", "struct{ Size int64; Other string }", ""},
		{"struct{ Size *string }", "struct{ Size *int32 }", ".Size (string into int32)"},
		{"struct{ Size int64 }", "struct{ Size int32 }", ".Size (int64 into int32)"},
		{"struct{ ARN []string }", "struct{ Arn string }", ".ARN ([]string into string)"},
		{"struct{ Rows []struct{ On string } }", "struct{ Rows []struct{ On bool } }", ".Rows.On (string into bool)"},
		{"struct{ Union error }", "struct{ Union error }", ".Union (error into error)"},
		{"struct{ inner }", "struct{ Port string }", ".Port (int into string)"},
		{"map[string]string", "struct{ Port int }", ".Port (string into int)"},
	} {
		for _, call := range []string{"val.Recast[%s](from)", "twice[%s](from)"} {
			text := fmt.Sprintf(`package planted
				import "unsnarl/aws/internal/val"
				type inner struct{ Port int }
				func once[To, From any](from From) *To { return val.Recast[To](&from) }
				func twice[To, From any](from From) *To { return once[To](from) }
				var from %s
				var _ = `+call, c.from, c.to)
			var faults []string
			for _, use := range recastsIn(source.check(t, []*ast.File{source.parse(t, "planted.go", text)})) {
				faults = append(faults, use.misfits()...)
			}
			if got := strings.Join(faults, "; "); got != c.want {
				t.Errorf("%s from %s: found %q, want %q", fmt.Sprintf(call, c.to), c.from, got, c.want)
			}
		}
	}
}

// recast is one use of val.Recast. In a generic function there is one for each way that the function is instantiated.
type recast struct {
	at       *ast.Ident
	to, from types.Type
	bound    map[*types.TypeParam]types.Type
}

func recastsIn(info *types.Info) []recast {
	var all []recast
	for _, at := range slices.SortedFunc(maps.Keys(info.Instances), func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) }) {
		if f, ok := info.Uses[at].(*types.Func); ok && f.FullName() == "unsnarl/aws/internal/val.Recast" {
			args := info.Instances[at].TypeArgs
			for _, bound := range bindings(info, at) {
				all = append(all, recast{at, args.At(0), args.At(1), bound})
			}
		}
	}
	return all
}

// bindings returns each set of types that the type parameters around a place in the source can stand for.
func bindings(info *types.Info, at *ast.Ident) []map[*types.TypeParam]types.Type {
	var generic *types.Func
	for _, object := range info.Defs {
		f, ok := object.(*types.Func)
		if ok && f.Signature().TypeParams().Len() > 0 && f.Scope().Contains(at.Pos()) {
			generic = f
		}
	}
	// Another package may instantiate an exported function. Its parameters stay unbound, and so fit nothing.
	if generic == nil || generic.Exported() {
		return []map[*types.TypeParam]types.Type{{}}
	}
	var all []map[*types.TypeParam]types.Type
	for caller, instance := range info.Instances {
		if info.Uses[caller] != generic || generic.Scope().Contains(caller.Pos()) {
			continue
		}
		for _, bound := range bindings(info, caller) {
			for i := range instance.TypeArgs.Len() {
				bound[generic.Signature().TypeParams().At(i)] = instance.TypeArgs.At(i)
			}
			all = append(all, bound)
		}
	}
	return all
}

// misfits lists the fields of which JSON could not copy every value.
func (r recast) misfits() []string {
	var faults []string
	seen := map[[2]types.Type]bool{} // some of the SDK's types hold themselves
	var compare func(path string, from, to types.Type)
	compare = func(path string, from, to types.Type) {
		from, to = r.plain(from), r.plain(to)
		if _, named := from.(*types.Named); named && seen[[2]types.Type{from, to}] {
			return
		}
		seen[[2]types.Type{from, to}] = true
		inner, fits := pairs(from, to)
		if !fits {
			faults = append(faults, fmt.Sprintf("%s (%s into %s)", path, short(from), short(to)))
		}
		for _, p := range inner {
			compare(path+p.name, p.from, p.to)
		}
	}
	compare("", r.from, r.to)
	return faults
}

func short(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// plain follows pointers, aliases and type parameters.
func (r recast) plain(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return r.plain(t.Elem())
	case *types.TypeParam:
		if r.bound[t] != nil {
			return r.plain(r.bound[t])
		}
	}
	return types.Unalias(t)
}
