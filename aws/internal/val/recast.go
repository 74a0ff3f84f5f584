package val

import "encoding/json"

// Recast copies to one of the SDK's types the fields of another that have the same names, as from a description to a create's input.
// Fields that share a name must share a type, and must not be unions.
func Recast[To, From any](from From) *To {
	to := new(To)
	encoded, _ := json.Marshal(from) // the SDK's types hold nothing that JSON cannot
	_ = json.Unmarshal(encoded, to)  // a field that does not fit is left empty, and AWS says if it is required
	return to
}
