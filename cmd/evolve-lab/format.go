package main

import (
	"slices"
	"strings"

	"evolve/internal/cli"
)

// settleFormat reads --format, which may also be text or json, and makes --json agree with it.
func settleFormat(env *cli.Env, given string, others ...string) (string, error) {
	format, known := strings.ToLower(given), append([]string{"text", "json"}, others...)
	switch {
	case !slices.Contains(known, format):
		return "", cli.Usage("--format must be one of %s", strings.Join(known, ", "))
	case env.JSON && slices.Contains(others, format):
		return "", cli.Usage("--json and --format %s ask for different output", format)
	case env.JSON || format == "json":
		env.JSON = true
		return "json", nil
	}
	return format, nil
}
