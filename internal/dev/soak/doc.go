// Package soak is tests that kill evolve's writers at random moments, or remove and
// replace the files under them, and then look for every receipt that they acknowledged.
//
// By default it runs a few seeded rounds. For a long run:
//
//	go test ./internal/dev/soak -v -timeout 0 -rounds 500 -seed 0
//
// The seed fixes when the kills come and what is sent, but not how the system
// schedules it. Under -race the program that is killed is built with -race too.
//
// SIGKILL loses nothing that reached the kernel, so this test cannot find a
// missing fsync. That takes a file layer that forgets unsynced writes.
package soak
