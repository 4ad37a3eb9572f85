package main

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/ledger"
)

// pinFlags are what a verifier holds a history against.
type pinFlags struct{ keys, checkpoints []string }

func (f *pinFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.keys, "key", nil, "verifier `key` that must have signed, as text or a file; repeat it to allow several")
	cmd.Flags().StringArrayVar(&f.checkpoints, "checkpoint", nil, "`file` of an earlier checkpoint that the history must extend; may be repeated")
}

func (f pinFlags) read() (audit.Pins, error) { return audit.ReadPins(f.keys, f.checkpoints) }

func chainOnlyFlag(cmd *cobra.Command, chainOnly *bool) {
	cmd.Flags().BoolVar(chainOnly, "chain-only", false, "check the hashes alone, and skip the rules")
}

// A signerFlag is --signing-key. It keeps its command so as to tell an empty value,
// as from an unset variable, from none.
type signerFlag struct {
	cmd  *cobra.Command
	path string
}

func (f *signerFlag) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().StringVar(&f.path, "signing-key", "", "`file` of the secret key (default: the store's own, made on first use)")
}

// read returns nil if the flag was not given.
func (f signerFlag) read() (*ledger.SigningKey, error) {
	if !f.cmd.Flags().Changed("signing-key") {
		return nil, nil
	}
	return audit.ReadSigningKey(f.path)
}

func (f signerFlag) signer(env *cli.Env, bar *passBar) (s *signing.Signer, err error) {
	s = &signing.Signer{Progress: bar.start}
	if s.Store, err = storeOptions(env, store.Write); err == nil {
		s.Key, err = f.read()
	}
	return s, err
}

// settleOut empties a path that means the standard output, and checks any other.
func settleOut(path *string) error {
	if *path == "" || *path == "-" {
		*path = ""
		return nil
	}
	return skill.CheckOutside(*path)
}

// A passBar shows a progress bar for each pass over a history.
type passBar struct {
	env   *cli.Env
	label string
	bar   *terminal.Progress
}

func (p *passBar) start(size int64) io.Writer {
	p.stop()
	p.bar = p.env.Progress(p.label, size)
	return p.bar
}

func (p *passBar) stop() {
	if p.bar != nil {
		p.bar.Stop()
	}
	p.bar = nil
}

// printChain says what was verified. kinds is nil if the rules were not replayed.
func printChain(env *cli.Env, entries int64, head ledger.Hash, kinds map[string]int64, extends []audit.Extension) {
	env.Printf("%s: %s chain to the head %s.\n", env.Paint(terminal.Green, "VALID"), plain.Count(entries, "entry"), head)
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		if kind != ledger.Genesis {
			counts = append(counts, plain.Count(kinds[kind], kind))
		}
	}
	if kinds == nil {
		env.Printf("The rules were not replayed.\n")
	} else if len(counts) > 0 {
		env.Printf("Every one follows from the rules and the entries before it: %s.\n", strings.Join(counts, ", "))
	}
	for _, c := range extends {
		env.Printf("The first %d are exactly those of the checkpoint %s", c.Entries, plain.Safe(c.File))
		if c.Signer == "" {
			env.Printf(", whose signature is unchecked: --key gives its signer")
		}
		env.Printf(".\n")
	}
}

func printProof(env *cli.Env, p audit.Proof) {
	printChain(env, p.Entries, p.Head, p.Kinds, p.Checkpoints)
	if p.SignerChecked {
		env.Printf("It is signed by the key that you pinned.\n")
		return
	}
	env.Printf("%s: anyone can sign a bundle. Pin the key that its owner gives you, with --key.\nThis one is signed by %s\n",
		env.Paint(terminal.Yellow, "The signer is unchecked"), plain.Safe(p.Signer))
}
