package main

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/report"
	"evolve/internal/text/plain"
)

// outputFlags say in which format a report is wanted, and where.
type outputFlags struct {
	format report.Format
	out    string
}

// A formatFlag is --format.
type formatFlag report.Format

func (f *formatFlag) Set(word string) error {
	format, err := report.ParseFormat(word)
	*f = formatFlag(format)
	return err
}

func (f *formatFlag) String() string { return string(*f) }

func (f *formatFlag) Type() string { return "format" }

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var((*formatFlag)(&f.format), "format", "text, markdown, html or json (default: by the extension of --out, else text)")
	cmd.Flags().StringVar(&f.out, "out", "", "`file` to write the report to; only an earlier report is replaced")
}

// settle works out the format, and refuses flags that cannot be honoured before
// any work is done.
func (f *outputFlags) settle(env *cli.Env) error {
	if f.out == "-" {
		f.out = ""
	}
	if f.format == "" {
		f.format, _ = report.ParseFormat(filepath.Ext(f.out)) // any other is text
	}
	if f.format == "" && env.JSON {
		f.format = report.AsJSON
	}
	if f.out != "" {
		return files.CheckReplaceable(f.out, "an earlier report", report.IsSaved)
	}
	if env.JSON && f.format != report.AsJSON {
		return cli.Usage("--json and --format %s both ask for the standard output", f.format).WithHint("send the report to a file with --out FILE")
	}
	env.JSON = f.format == report.AsJSON
	return nil
}

// unseen returns the warnings that a report must carry. A terminal has shown them
// already, but a saved report has not.
func (f *outputFlags) unseen(warnings []string) []string {
	if f.out != "" || f.format == report.AsMarkdown || f.format == report.AsHTML {
		return warnings
	}
	return nil
}

// show delivers a report. value builds its JSON form, and next is what to run
// after it.
func (f *outputFlags) show(env *cli.Env, doc report.Document, value func() any, next ...string) error {
	write := func(w io.Writer) error {
		if f.format == report.AsJSON {
			return files.WriteJSON(w, value())
		}
		text, _ := doc.Draw(f.format)
		_, err := io.WriteString(w, text)
		return err
	}
	if f.out != "" {
		if err := files.ReplaceFile(f.out, 0o644, write); err != nil {
			return err
		}
	}
	switch {
	case env.JSON:
		return env.PrintJSON(value())
	case f.out != "":
		doc.PrintVerdicts(env)
		env.Printf("\nwrote %s\n", plain.Safe(f.out))
	case f.format == report.AsMarkdown || f.format == report.AsHTML:
		return write(env.Stdout)
	default:
		doc.Print(env)
	}
	env.Next(next...)
	return nil
}
