package main

import (
	"github.com/spf13/cobra"

	"evolve/trials/stats"
)

func (a *alphaFlag) registerForContract(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(a), "max-false-accept", "", "`chance` of accepting a useless change, at most 1/4 (default 1/16)")
}

// parseIfGiven returns nil for a flag that was left out, as a contract has it.
func (a alphaFlag) parseIfGiven() (*stats.Ratio, error) {
	if a == "" {
		return nil, nil
	}
	alpha, err := a.parse()
	return &alpha, err
}
