package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
)

// failOn is --fail-on: which verdicts make a command exit 1. Unset, none does.
type failOn string

const (
	failOnWorse     failOn = "worse"
	failOnNotBetter failOn = "not-better"
)

func (f *failOn) register(cmd *cobra.Command) {
	cmd.Flags().Var(f, "fail-on", "exit 1 if the candidate is worse, or if it is not-better (default: exit 0 for any verdict)")
}

// check returns what a command returns once it has printed its verdict.
func (f failOn) check(better, worse bool) error {
	if f == failOnWorse && worse || f == failOnNotBetter && !better {
		return cli.Silent(fault.Negative)
	}
	return nil
}

func (f *failOn) Set(text string) error {
	if *f = failOn(strings.ReplaceAll(strings.ToLower(text), "_", "-")); *f != failOnWorse && *f != failOnNotBetter {
		return errors.New("it takes worse or not-better")
	}
	return nil
}

func (f *failOn) String() string { return string(*f) }

func (f *failOn) Type() string { return "worse|not-better" }
