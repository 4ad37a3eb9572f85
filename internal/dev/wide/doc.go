// Package wide is one test that gives every reader of both programs a small file of
// very many parts, such as [{},{},…]. Each must refuse it or read it, in memory
// that is a small multiple of the file's size.
//
// A new reader needs a row in readers_linux_test.go. To see what each one takes:
//
//	go test ./internal/dev/wide -v
package wide
