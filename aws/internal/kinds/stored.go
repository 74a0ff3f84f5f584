package kinds

import (
	_ "embed"

	"unsnarl/aws/internal/kind"
)

// Stored is the reviewed list of the text fields that kinds may store.
//
//go:embed stored.txt
var Stored string

var _ = kind.MayStore(Stored)
