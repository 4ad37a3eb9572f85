package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Excludes refuses flag beside any of the others, which may still go with one another.
func Excludes(cmd *cobra.Command, flag string, others ...string) {
	for _, other := range others {
		cmd.MarkFlagsMutuallyExclusive(flag, other)
	}
}

// refuseRepeats makes every flag of cmd and its subcommands take one value, unless
// it is a list (a [pflag.SliceValue]). Left alone, pflag keeps the last value and
// drops the others without a word.
func refuseRepeats(cmd *cobra.Command) {
	watch := func(f *pflag.Flag) {
		switch f.Value.(type) {
		case pflag.SliceValue, *singleValue:
		default:
			f.Value = &singleValue{Value: f.Value}
		}
	}
	cmd.Flags().VisitAll(watch)
	cmd.PersistentFlags().VisitAll(watch)
	for _, sub := range cmd.Commands() {
		refuseRepeats(sub)
	}
	if !cmd.Runnable() {
		return
	}
	// Set cannot refuse: shell completion parses a line twice.
	checkArgs := cmd.Args
	cmd.Args = func(c *cobra.Command, args []string) error {
		if err := checkRepeats(c.Flags()); err != nil || checkArgs == nil {
			return err
		}
		err := checkArgs(c, args)
		if err != nil && !c.HasSubCommands() && strings.HasPrefix(err.Error(), "unknown command") {
			return fmt.Errorf("`%s` takes only flags, and %q is not one", c.CommandPath(), args[0])
		}
		return err
	}
}

func checkRepeats(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if v, ok := f.Value.(*singleValue); ok && v.repeated {
			err = fmt.Errorf("--%s is given more than once, and takes one value", f.Name)
		}
	})
	return err
}

// A singleValue notes whether its flag was given a second value. To turn a switch
// on twice is not to give one.
type singleValue struct {
	pflag.Value
	given, repeated bool
}

func (v *singleValue) Set(text string) error {
	before := v.String()
	err := v.Value.Set(text)
	sameSwitch := v.Type() == "bool" && v.String() == before
	if v.given && !sameSwitch {
		v.repeated = true
	}
	v.given = true
	return err
}
