package kind

import (
	"sync"

	"unsnarl/aws/internal/ref"
)

// rolls holds an *Origin for each kind. Its one item is the set of the ids, ARNs and aliases of the kind's resources.
var rolls sync.Map

// Vanished reports whether a resource of the look's region is known not to exist, such as the source of a backup.
// It is false if its kind could not be listed in full. In a scan it makes no call, since that lists every kind.
func Vanished(l *Look, of ref.Kind, id string) bool {
	found, sure := lookUp(l, of, id)
	return sure && !found
}

// Exists reports whether a resource of the look's region is listed, by its id, its ARN or an alias. Like Vanished, it costs a scan no call.
func Exists(l *Look, of ref.Kind, id string) bool {
	found, _ := lookUp(l, of, id)
	return found
}

func lookUp(l *Look, of ref.Kind, id string) (found, sure bool) {
	k := Named(of.String())
	if k == nil || id == "" || k.list.near {
		return false, false
	}
	roll, _ := rolls.LoadOrStore(of, newOrigin(k.roll))
	known, err := roll.(*Origin).get(l)
	return (*known[0].(*map[string]bool))[id], err == nil
}

func (k *Handler) roll(l *Look) ([]item, error) {
	all, err := k.list.get(l)
	known := map[string]bool{}
	for _, it := range all {
		if d := k.describe(l.Site, it, false); d != nil {
			for _, name := range append(d.Aliases, d.ID, d.ARN) {
				known[name] = true
			}
		}
	}
	return []item{&known}, err
}
