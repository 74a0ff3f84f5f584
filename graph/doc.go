// Package graph is the model: an account's resources, the links between them, their owners, and the reasons not to delete each.
// It knows no SDK and no terminal, and no kind by name: what is particular to a kind arrives as data, in a Kind.
package graph
