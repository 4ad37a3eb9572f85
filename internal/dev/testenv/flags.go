package testenv

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"evolve/contracts/fault"
	"evolve/internal/cli"
)

// RepeatedFlags gives every flag of every command of a program twice. A list must
// keep both values, and any other flag must be refused before its command starts.
func RepeatedFlags(t *testing.T, program func(*cli.Env) *cobra.Command) {
	var tried int
	var walk func(cmd *cobra.Command, path []string)
	walk = func(cmd *cobra.Command, path []string) {
		for _, sub := range cmd.Commands() {
			if sub.Name() != "completion" && sub.Name() != "help" { // cobra's own
				walk(sub, append(slices.Clone(path), sub.Name()))
			}
		}
		if cmd.HasSubCommands() {
			return
		}
		cmd.InheritedFlags() // adds them to Flags
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			tried++
			repeatFlag(t, program, path, f)
		})
	}
	root, _, _ := parse(t, program, "--version")
	walk(root, nil)
	if tried < 50 {
		t.Errorf("only %d flags were found", tried)
	}
}

func repeatFlag(t *testing.T, program func(*cli.Env) *cobra.Command, path []string, f *pflag.Flag) {
	values := []string{"true", "false"}
	if f.Value.Type() != "bool" { // the help of a choice spells it out
		words := strings.FieldsFunc("1 2 1s "+f.Usage, func(r rune) bool { return strings.ContainsRune(" ,:;()`|", r) })
		values = slices.DeleteFunc(words, func(word string) bool { return f.Value.Set(word) != nil })
	}
	if len(values) == 0 {
		t.Fatalf("%s: found no value for --%s", path, f.Name)
	}
	values = []string{values[0], values[min(1, len(values)-1)]}
	args := append(slices.Clone(path), "--"+f.Name+"="+values[0], "--"+f.Name+"="+values[1])
	root, status, stderr := parse(t, program, args...)
	refused := status == int(fault.Refused) && strings.Contains(stderr, "--"+f.Name+" is given more than once")

	cmd, _, _ := root.Find(path)
	list, isList := cmd.Flag(f.Name).Value.(pflag.SliceValue)
	switch {
	case !isList && !refused:
		t.Errorf("%s: exit status %d, %s", args, status, stderr)
	case isList && (refused || !slices.Equal(list.GetSlice(), values)):
		t.Errorf("%s: the list is %q; %s", args, list.GetSlice(), stderr)
	}
}

// parse runs a command line through a program whose commands do nothing.
func parse(t *testing.T, program func(*cli.Env) *cobra.Command, args ...string) (root *cobra.Command, status int, stderr string) {
	var text strings.Builder
	status = cli.Run(t.Context(), func(env *cli.Env) *cobra.Command {
		root = program(env)
		idle(root)
		return root
	}, &cli.Env{Stdout: io.Discard, Stderr: &text}, args)
	return root, status, text.String()
}

func idle(cmd *cobra.Command) {
	if cmd.RunE != nil {
		cmd.RunE = func(*cobra.Command, []string) error { return nil }
	}
	for _, sub := range cmd.Commands() {
		idle(sub)
	}
}
