// Package contract holds the test that every kind must pass, and the tests that write what is generated from the kinds.
package contract
