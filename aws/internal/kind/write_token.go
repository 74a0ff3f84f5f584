package kind

import (
	"reflect"

	"unsnarl/aws/internal/api"
)

// Token is what a write must quote from a read made just before it, such as an ETag.
type Token struct {
	Field string // in the read's reply
	Input string // in the write's request
}

// DoWithToken reads a fresh token and passes it to a call. A token from the scan would be stale if the resource had changed since.
func DoWithToken[T, C, GetIn, GetOut, I, O, Opt any](
	token Token, get api.Method[C, GetIn, GetOut, Opt], getInput func(T) *GetIn, m api.Method[C, I, O, Opt], input func(T) *I,
) Write[T] {
	return Write[T]{token.write(api.For(get), request(getInput), api.For(m), request(input))}
}

func (t Token) write(get api.Op, getInput func(item) any, o api.Op, input func(item) any) []write {
	run := func(j *Job, it item) error {
		out, err := get.Call(j.Ctx, j.Site, getInput(it))
		if err != nil {
			return err
		}
		in := input(it)
		token := api.TextOf(reflect.ValueOf(out).Elem().FieldByName(t.Field))
		reflect.ValueOf(in).Elem().FieldByName(t.Input).Set(reflect.ValueOf(&token))
		_, err = o.Call(j.Ctx, j.Site, in)
		return err
	}
	script := func(it item, _ string) []Command {
		return []Command{CommandFor(o.Operation, input(it)) + t.Flag(CommandFor(get.Operation, getInput(it)))}
	}
	return []write{{calls: []api.Operation{get.Operation, o.Operation}, run: run, script: script}}
}

// Flag passes the token to a command of a script, given the command that reads it.
func (t Token) Flag(read Command) Command {
	return Command(" --" + Kebab(t.Input) + ` "$(` + string(read) + " --query " + t.Field + ` --output text)"`)
}
