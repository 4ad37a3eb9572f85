package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
)

func TestNotesUnderJSON(t *testing.T) {
	for want, failure := range map[string]error{
		"note: a tail was set aside\n": nil,
		`{"status":"ERROR","code":"no","message":"refused","notes":["a tail was set aside"]}` + "\n": fault.Refuse("no", "refused"),
	} {
		var stderr strings.Builder
		Run(t.Context(), func(env *Env) *cobra.Command {
			return &cobra.Command{RunE: func(*cobra.Command, []string) error {
				env.Notef("a tail was set aside")
				return failure
			}}
		}, &Env{Stdout: io.Discard, Stderr: &stderr}, []string{"--json"})
		if stderr.String() != want {
			t.Errorf("stderr is %q, want %q", stderr.String(), want)
		}
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	in := interruptible(ctx, r)
	if _, err := w.WriteString("ab"); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadFull(in, make([]byte, 2)); err != nil {
		t.Fatal(err)
	}
	go interrupt()
	if _, err := io.ReadAll(in); !errors.Is(err, context.Canceled) {
		t.Errorf("the read ended with %v", err)
	}
}

func TestWhatMayBeRepeated(t *testing.T) {
	for line, want := range map[string]string{
		"--json --json":                    "ran",
		"--out a":                          "ran",
		"--out a --out a":                  "--out is given more than once",
		"-o a --out b":                     "--out is given more than once",
		"__complete --out a --state-root ": ":0",
	} {
		var output strings.Builder
		Run(t.Context(), func(env *Env) *cobra.Command {
			cmd := &cobra.Command{Use: "test", RunE: func(*cobra.Command, []string) error { return env.PrintJSON("ran") }}
			cmd.Flags().StringP("out", "o", "", "")
			return cmd
		}, &Env{Stdout: &output, Stderr: &output}, strings.Split(line, " "))
		if !strings.Contains(output.String(), want) {
			t.Errorf("%s: got %q, want %q", line, output.String(), want)
		}
	}
}
