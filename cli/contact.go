package cli

import (
	"github.com/spf13/cobra"

	"unsnarl/graph/plan"
)

func (a *app) contactCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "contact NAME SELECTION | contact --remove SELECTION",
		Short: "Tag resources with the person or team to ask about them",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			tagging := plan.RemoveContact()
			switch {
			case remove:
			case len(args) == 0:
				return usagef("contact needs a name and a selection, as in: unsnarl contact data-eng --tag project=etl")
			default:
				tagging, err = plan.SetContact(args[0])
				args = args[1:]
			}
			if err != nil {
				return err
			}
			q, err := a.request(cmd, args)
			if err != nil {
				return err
			}
			q.tagging = tagging
			return a.change(cmd.Context(), q)
		},
	}
	a.flags.addSelection(cmd)
	a.flags.addMax(cmd)
	a.flags.addTagging(cmd)
	a.flags.addOutput(cmd, "json")
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the tag that this command wrote")
	return cmd
}

// addTagging adds the flags of a command that writes tags.
func (f *flags) addTagging(cmd *cobra.Command) {
	f.addConfirm(cmd)
	cmd.Flags().StringSliceVar(&f.allow, "allow", nil, "consents, as `WORD,...`: likely, partial")
}
