// Package moto holds the tests that run over HTTP against moto. They need the build tag moto: run make test-moto.
package moto
