package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/report"
	"evolve/internal/text/plain"
)

// outputFlags say in which format a report is wanted, and where.
type outputFlags struct {
	format reportFormat
	out    string
}

type reportFormat string

const (
	asText     reportFormat = "text"
	asMarkdown reportFormat = "markdown"
	asHTML     reportFormat = "html"
	asJSON     reportFormat = "json"
)

// formatNamed reads a format's name or a file's extension.
func formatNamed(word string) reportFormat {
	return map[string]reportFormat{
		"text": asText, "txt": asText, "markdown": asMarkdown, "md": asMarkdown, "html": asHTML, "htm": asHTML, "json": asJSON,
	}[strings.ToLower(strings.TrimPrefix(word, "."))]
}

func (f *reportFormat) Set(word string) error {
	*f = formatNamed(word)
	if *f == "" {
		return errors.New("it takes text, markdown, html or json")
	}
	return nil
}

func (f *reportFormat) String() string { return string(*f) }

func (f *reportFormat) Type() string { return "format" }

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.format, "format", "text, markdown, html or json (default: by the extension of --out, else text)")
	cmd.Flags().StringVar(&f.out, "out", "", "`file` to write the report to; only an earlier report is replaced")
}

// settle works out the format, and refuses flags that cannot be honoured before
// any work is done.
func (f *outputFlags) settle(env *cli.Env) error {
	if f.out == "-" {
		f.out = ""
	}
	if f.format == "" {
		f.format = formatNamed(filepath.Ext(f.out))
	}
	if f.format == "" && env.JSON {
		f.format = asJSON
	}
	if f.out != "" {
		return files.CheckReplaceable(f.out, "an earlier report", report.IsSaved)
	}
	if env.JSON && f.format != asJSON {
		return cli.Usage("--json and --format %s both ask for the standard output", f.format).WithHint("send the report to a file with --out FILE")
	}
	env.JSON = f.format == asJSON
	return nil
}

// unseen returns the warnings that a report must carry. A terminal has shown them
// already, but a saved report has not.
func (f *outputFlags) unseen(warnings []string) []string {
	if f.out != "" || f.format == asMarkdown || f.format == asHTML {
		return warnings
	}
	return nil
}

// show delivers a report. value builds its JSON form, and next is what to run
// after it.
func (f *outputFlags) show(env *cli.Env, doc report.Document, value func() any, next ...string) error {
	write := func(w io.Writer) error {
		draw := doc.Text
		switch f.format {
		case asJSON:
			return files.WriteJSON(w, value())
		case asMarkdown:
			draw = doc.Markdown
		case asHTML:
			draw = doc.HTML
		}
		_, err := io.WriteString(w, draw())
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
	case f.format == asMarkdown || f.format == asHTML:
		return write(env.Stdout)
	default:
		doc.Print(env)
	}
	env.Next(next...)
	return nil
}
