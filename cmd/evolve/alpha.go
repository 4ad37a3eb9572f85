package main

import (
	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/trials/stats"
)

// An alphaFlag is --max-false-accept.
type alphaFlag string

func (a *alphaFlag) register(cmd *cobra.Command, mistake string) {
	usage := "how often chance alone may " + mistake + ", as a `ratio` or decimal up to 1/4 (default " + contracts.DefaultAlpha().String() + ")"
	cmd.Flags().StringVar((*string)(a), "max-false-accept", "", usage)
}

// parse returns the default for a flag that was left out.
func (a alphaFlag) parse() (stats.Ratio, error) {
	if a == "" {
		return contracts.DefaultAlpha(), nil
	}
	alpha, err := stats.ParseRatio(string(a))
	if err != nil || contracts.CheckAlpha(alpha) != nil {
		return alpha, cli.Usage("--max-false-accept takes a number above 0 and at most 1/4, such as 1/16 or 0.05")
	}
	return alpha, nil
}

// parseIfGiven returns nil for a flag that was left out, as a contract has it.
func (a alphaFlag) parseIfGiven() (*stats.Ratio, error) {
	if a == "" {
		return nil, nil
	}
	alpha, err := a.parse()
	return &alpha, err
}
