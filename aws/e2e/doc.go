// Package e2e holds the tests that scan, plan, delete and undo through a whole Session, on the simulator and on the kinds' fixtures.
package e2e
