package cli

import "strings"

// Needs gathers the flags that a command needs and was not given, to name them all at once.
type Needs struct{ missing []string }

// Add notes the flag, spelt as in "--out FILE", unless it was given a value.
func (n *Needs) Add(flag string, values ...string) {
	if strings.Join(values, "") == "" {
		n.missing = append(n.missing, flag)
	}
}

// Check refuses the command if any flag is missing.
func (n *Needs) Check() error {
	if n.missing == nil {
		return nil
	}
	return Usage("the command also needs %s", strings.Join(n.missing, " "))
}
