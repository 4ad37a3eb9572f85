package main

import (
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/schemas"
)

// maxRecordFile bounds a record given as a file.
const maxRecordFile = 32 << 20

// A recordFile is a record as the user wrote it. The zero value stands for one
// built from flags.
type recordFile struct {
	path string
	text []byte
}

func readRecord(env *cli.Env, path string) (f recordFile, err error) {
	if path == "-" {
		f.path = stdinName
		f.text, err = files.ReadAll(env.Stdin, f.path, maxRecordFile)
	} else {
		f.path = path
		f.text, err = files.ReadFile(path, maxRecordFile)
	}
	return f, err
}

const stdinName = "(standard input)"

// flagOfField names the flag behind each field of a record built from flags.
var flagOfField = map[string]string{
	"run_id": "--run-id", "from_run_id": "--from-run", "target_skill": "--name", "project_slug": "--project",
	"max_false_accept": "--max-false-accept", "candidate_id": "--candidate-id", "applicability": "--applicability",
	"cases": "--cases", "repeats": "--repeats", "baseline.seed": "--seed", "seed": "--seed", "margin": "--margin",
	"baseline_commit": "--baseline-commit", "candidate_commit": "--candidate-commit",
}

// locate points a refusal at the file and line, or the flag, that it is about.
func (f recordFile) locate(err error) error {
	if err == nil {
		return nil
	}
	switch refusal := fault.From(err); {
	case refusal.Exit != fault.Refused || refusal.File != "":
	case f.path == "":
		refusal.Line = 0
		if flag, ok := flagOfField[refusal.Field]; ok && refusal.Code == "schema-value" {
			refusal.Field, refusal.Hint = flag, ""
		}
	case refusal.Line > 0:
		refusal.File = f.path
	case refusal.Field != "":
		path := strings.FieldsFunc(refusal.Field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
		return refusal.At(f.path, schemas.LineOf(f.text, path))
	}
	return err
}
