package api

import (
	"reflect"
	"sync"
)

// partChecks holds, for a type of reply, a func(out any) (code, message string).
var partChecks sync.Map

// FailsInPart says how a batch read reports that it left an item out. failure returns the code and message of the first such item,
// or "" if there is none. An item that does not exist is no failure. It returns a value so that a declaration can call it.
func FailsInPart[O any](failure func(*O) (code, message string)) bool {
	partChecks.Store(reflect.TypeFor[O](), func(out any) (string, string) { return failure(out.(*O)) })
	return true
}

// ChecksParts reports whether FailsInPart was declared for a type of reply.
func ChecksParts(reply reflect.Type) bool {
	_, declared := partChecks.Load(reply)
	return declared
}

// failedPart returns the failure within a successful reply. It has no class, so that nothing takes it for a not-found.
func (o Op) failedPart(out any) error {
	check, declared := partChecks.Load(o.Output())
	if !declared {
		return nil
	}
	code, message := check.(func(any) (string, string))(out)
	if code == "" {
		return nil
	}
	return &Error{Action: o.Action(), Code: code, Message: message}
}
