package val

import "encoding/json"

// Recast copies to one of the SDK's types the fields of another that have the same names, as from a description to a create's input.
// Fields that share a name must have types that fit, and must not be unions. TestEveryRecastFits checks that at every use.
func Recast[To, From any](from From) *To {
	to := new(To)
	encoded, _ := json.Marshal(from) // the SDK's types hold nothing that JSON cannot
	_ = json.Unmarshal(encoded, to)  // it fails only on a field that does not fit
	return to
}
