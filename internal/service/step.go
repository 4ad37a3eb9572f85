package service

import (
	"slices"
	"strings"

	"evolve/internal/store/hints"
	"evolve/internal/text/plain"
)

// A Step is a command that takes some work further.
type Step struct {
	Lab    bool // a command of evolve-lab
	Verb   string
	Target Target   // only the ids that the command needs
	Args   []string // words in capitals are for the user to fill in
}

func step(verb string, t Target, args string) Step {
	return Step{Verb: verb, Target: t, Args: strings.Fields(args)}
}

// String spells the step for a shell.
func (s Step) String() string {
	words := []string{"evolve", s.Verb}
	if s.Lab {
		words[0] = "evolve-lab"
	}
	for _, arg := range slices.Concat(hints.Flags(s.Target), s.Args) {
		words = append(words, plain.Quote(arg))
	}
	return strings.Join(words, " ")
}

// commands spells steps for the user's shell.
func (s Session) commands(steps ...Step) (commands []string) {
	for _, step := range steps {
		command := step.String()
		if s.Spell != nil {
			command = s.Spell(command)
		}
		commands = append(commands, command)
	}
	return commands
}
