// Package clue reads the files that an operator brings: the log of a failed
// run, a Terraform state, an OpenShift metadata.json. It says which resources
// they name, however the file was saved, and looks nothing up.
package clue

// Cause is the sort of refusal that an error reports.
type Cause int

const (
	// InUse means that something else holds the resource, or that a wait for its deletion timed out.
	InUse Cause = iota
	// Exists means that a create met a leftover of the same name.
	Exists
	// Quota means that the account has run out of a kind. Throttling is not a quota.
	Quota
	// Other is any other error about a resource.
	Other
)

func (c Cause) String() string {
	switch c {
	case InUse:
		return "in use"
	case Exists:
		return "exists"
	case Quota:
		return "quota"
	default:
		return "other"
	}
}

// Clue is one error in a log, and the resource that it is about.
type Clue struct {
	Ref             string // the ARN, id or name that the error is about; empty for a quota error
	Kind            string // empty when the text does not tell; for a quota error, the kind that ran out
	Region, Account string // from an ARN, or a region that the error states
	Cause           Cause
	Code            string // AWS's error code, if any
	Message         string // the error on one line, cleaned, at most 400 characters
	Address         string // the Terraform address, if the error gives one
}
