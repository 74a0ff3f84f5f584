package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
)

const keepsName = "keeps.json"

// keeper holds the paths of the keeps files. New keeps go to the first, which is beside the config.
// The default folder's file is always read too, so that --config never turns a keep off.
type keeper []string

func newKeeper(config string) keeper {
	usual := filepath.Join(store.Folder("XDG_CONFIG_HOME", ".config"), keepsName)
	if config == "" {
		return keeper{usual}
	}
	beside, err := filepath.Abs(filepath.Join(filepath.Dir(config), keepsName))
	if err != nil || beside == usual {
		return keeper{usual}
	}
	return keeper{beside, usual}
}

func keepsError(path string, err error) error {
	return usagef("the keeps file %s: %w; nothing is deleted until it is mended or removed", path, withoutPath(err))
}

func (k keeper) stored() ([]store.Keep, error) {
	all := []store.Keep{}
	for _, path := range k {
		keeps, err := store.ReadKeeps(path)
		if err != nil {
			return nil, keepsError(path, err)
		}
		for _, keep := range keeps {
			// A misspelt kind would match nothing, and so keep nothing.
			if keep.Kind != "" && !slices.Contains(kindNames(), strings.ToLower(strings.TrimSpace(keep.Kind))) {
				return nil, keepsError(path, checkKind(keep.Kind))
			}
		}
		all = append(all, keeps...)
	}
	return all, nil
}

// Keeps reads the files again, since another process may have added to them.
func (k keeper) Keeps() ([]graph.Keep, error) {
	stored, err := k.stored()
	var keeps []graph.Keep
	for _, keep := range stored {
		keeps = append(keeps, keep.ForModel())
	}
	return keeps, err
}

// Keep stores a keep for each item, replacing any earlier one. Without a reason, the earlier reason stays.
func (k keeper) Keep(ctx context.Context, items []graph.Item, reason, until string) error {
	today, kept := time.Now().Format(time.DateOnly), map[graph.Key]bool{}
	var fresh []store.Keep
	for _, item := range items {
		key := item.Key
		if key.Region != graph.Global && !names.KnownRegion(key.Region) {
			key.Region = "" // ReadKeeps would reject a region that this release does not know
		}
		kept[key] = true
		fresh = append(fresh, store.Keep{Key: key, Name: item.Name, ARN: item.ARN, Date: today, Until: until})
	}
	return editKeeps(ctx, k[0], func(keeps []store.Keep) []store.Keep {
		reasons := map[graph.Key]string{}
		for _, earlier := range keeps {
			reasons[earlier.Key] = earlier.Reason
		}
		for i := range fresh {
			fresh[i].Reason = cmp.Or(reason, reasons[fresh[i].Key])
		}
		return append(slices.DeleteFunc(keeps, func(keep store.Keep) bool { return kept[keep.Key] }), fresh...)
	})
}

// keepUntaggable keeps for the operator what a plan should keep for everyone and cannot tag, so that it is not left unprotected.
func (k keeper) keepUntaggable(ctx context.Context, p *plan.Plan) error {
	if p.Tagging == nil || p.Tagging.Fallback == nil || len(p.Unsupported) == 0 {
		return nil
	}
	return k.Keep(ctx, p.Unsupported, p.Tagging.Fallback.Reason, p.Tagging.Fallback.Until)
}

// Release removes the keeps of some resources.
func (k keeper) Release(ctx context.Context, keys []graph.Key) error {
	named := func(keep store.Keep) bool { return slices.Contains(keys, keep.Key) }
	for _, path := range k {
		keeps, err := store.ReadKeeps(path)
		if err != nil {
			return keepsError(path, err)
		}
		if !slices.ContainsFunc(keeps, named) {
			continue
		}
		err = editKeeps(ctx, path, func(keeps []store.Keep) []store.Keep { return slices.DeleteFunc(keeps, named) })
		if err != nil {
			return err
		}
	}
	return nil
}

func editKeeps(ctx context.Context, path string, edit func([]store.Keep) []store.Keep) error {
	if err := store.EditKeeps(ctx, path, edit); err != nil {
		return usagef("the keeps file %s was not changed: %w", path, withoutPath(err))
	}
	return nil
}
