package main

import (
	"time"

	"evolve/internal/cli"
	"evolve/internal/lab/run/proc"
)

// The most runs that a command makes at once, and in all.
const (
	maxJobs  = 256
	maxCalls = 100_000
)

// checkJobs refuses a value of --jobs that is out of range.
func checkJobs(jobs int) error {
	if jobs < 1 || jobs > maxJobs {
		return cli.Usage("--jobs must be from 1 to %d", maxJobs)
	}
	return nil
}

// parseTimeout reads the value of --timeout.
func parseTimeout(text string) (time.Duration, error) {
	timeout, err := proc.ParseTimeout(text)
	if err != nil {
		return 0, cli.Usage("--timeout %w", err)
	}
	return timeout, nil
}
