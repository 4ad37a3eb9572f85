package main

import (
	"cmp"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/lab/run/sidebyside"
	"evolve/internal/lab/run/try"
	"evolve/internal/report"
)

// writeReport writes a test's replies side by side in dir, unless that is "".
func writeReport(dir string, test *try.Test, result try.Summary) error {
	if dir == "" {
		return nil
	}
	if err := sidebyside.Write(dir, test, result); err != nil {
		return fault.From(err).WithHint("the runs are kept: repeat the command with another --out")
	}
	return nil
}

func checkSummary(path string) error {
	return cmp.Or(skill.CheckOutside(path), files.CheckReplaceable(path, "an earlier report", report.IsSaved))
}

// writeSummary writes a document as Markdown to path, unless that is "".
func writeSummary(path string, document report.Document) error {
	if path == "" {
		return nil
	}
	return files.ReplaceFile(path, 0o644, files.Bytes([]byte(document.Markdown())))
}
