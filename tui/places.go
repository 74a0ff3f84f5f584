package tui

import (
	"slices"

	"unsnarl/tui/internal/widget"

	tea "charm.land/bubbletea/v2"
)

const everyRegion = "all"

// choice is a list of which some are picked.
type choice struct {
	offered, picked []string
	changed         bool
}

// toggle keeps "all" and single regions apart: either replaces the other.
func (c *choice) toggle(name string, exclusive string) {
	c.changed = true
	switch i := slices.Index(c.picked, name); {
	case i >= 0:
		c.picked = slices.Delete(c.picked, i, i+1)
	case name == exclusive || slices.Contains(c.picked, exclusive):
		c.picked = []string{name}
	default:
		c.picked = append(c.picked, name)
	}
}

// answer returns the picks, or nil to keep the current ones.
func (c *choice) answer() []string {
	if !c.changed || len(c.picked) == 0 {
		return nil
	}
	return c.picked
}

// places is the dialog that picks regions and profiles.
type places struct{ regions, profiles choice }

func (m *model) pickPlaces() tea.Cmd {
	if len(m.running()) > 0 {
		m.tell(caution, "The region and profile stay as they are while a plan runs.")
		return nil
	}
	d := m.open(inReader, "Regions and profiles", page{{Text: say(muted, "Asking for the enabled regions…")}})
	pl := &places{regions: choice{picked: m.tree.regions()}}
	for _, a := range m.tree.Inventory.Accounts {
		if a.AllRegions && len(a.Regions) > 1 {
			pl.regions.picked = []string{everyRegion}
		}
		if a.Profile != "" {
			pl.profiles.picked = append(pl.profiles.picked, a.Profile)
		}
	}
	ctx, backend := m.ctx, m.opts.Backend
	return later(func() outcome {
		profiles, regions, err := backend.Places(ctx)
		return func(*model) tea.Cmd {
			if err != nil && len(profiles)+len(regions) == 0 {
				d.Show(errorPage(err, ""))
				return nil
			}
			pl.regions.offered, pl.profiles.offered = append([]string{everyRegion}, regions...), profiles
			d.scope, d.places, d.live = inPlaces, pl, func(*model) page { return pl.page() }
			d.Show(pl.page())
			for range slices.IndexFunc(pl.regions.offered, func(name string) bool { return slices.Contains(pl.regions.picked, name) }) {
				d.Move(1)
			}
			return nil
		}
	})
}

func (pl *places) page() page {
	var p page
	list := func(title string, c *choice, exclusive string) {
		if len(c.offered) > 0 {
			p.Section(title, "")
		}
		for _, name := range c.offered {
			label := say(plain, name)
			if name == exclusive {
				label = label.Add(muted, "  every enabled region")
			}
			p.Add(entry{Lead: widget.Checkbox(slices.Contains(c.picked, name)), Text: label, Choice: outcome(func(*model) tea.Cmd {
				c.toggle(name, exclusive)
				return nil
			})})
		}
	}
	list("Regions", &pl.regions, everyRegion)
	list("Profiles", &pl.profiles, "")
	return p
}

// applyPlaces scans what is ticked. If no tick was changed, it scans the cursor's row alone.
func (m *model) applyPlaces() tea.Cmd {
	d := m.dialog()
	pl := d.places
	if d.Chosen() != nil && !pl.regions.changed && !pl.profiles.changed {
		pl.regions.picked, pl.profiles.picked = nil, nil
		m.choose()
	}
	m.close()
	if pl.profiles.answer() == nil && pl.regions.answer() == nil {
		return nil
	}
	return m.switchTo(pl.profiles.answer(), pl.regions.answer())
}

func (m *model) switchTo(profiles, regions []string) tea.Cmd {
	if m.switching {
		return nil
	}
	m.switching = true
	ctx, backend := m.ctx, m.opts.Backend
	return later(func() outcome {
		err := backend.Switch(ctx, profiles, regions)
		return func(m *model) tea.Cmd {
			m.switching = false
			if err != nil {
				cmd := m.land()
				m.report("The region or profile could not be changed", err, "")
				return cmd
			}
			m.era++
			m.partial, m.inventory, m.inspected, m.since, m.trail, m.marks = true, nil, nil, nil, nil, newMarks()
			m.tree.load(m.emptyCatalog())
			return m.startScan()
		}
	})
}
