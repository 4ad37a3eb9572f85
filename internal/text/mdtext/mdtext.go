// Package mdtext writes users' text into Markdown so that it stays text.
package mdtext

import (
	"strings"

	"evolve/internal/text/plain"
)

// Inert returns text as one line of Markdown that shows it and does nothing
// else. Each word that could be markup, a link or a mention becomes code.
func Inert(text string) string {
	words := strings.Fields(plain.Safe(strings.Join(strings.Fields(text), " ")))
	for i, word := range words {
		core := strings.TrimRight(word, ".,;:")
		if inner := strings.Trim(core, "`"); inner != "" && core == "`"+inner+"`" {
			words[i] = Code(inner) + word[len(core):]
		} else if strings.ContainsAny(core, "\\`*_[]<>&~$@#:|") || strings.Contains(strings.ToLower(core), "www.") {
			words[i] = Code(core) + word[len(core):]
		}
	}
	return strings.Join(words, " ")
}

// Code returns text as inline code, whatever backticks it holds.
func Code(text string) string {
	text = plain.Safe(text)
	marker := longerRun(text, "`")
	if len(marker) > 1 || text == "" || text[0] == ' ' {
		text = " " + text + " "
	}
	return marker + text + marker
}

// Block returns text, which ends in a line break, as a fenced code block.
func Block(info, text string) string {
	marker := longerRun(text, "```")
	return marker + info + "\n" + text + marker + "\n"
}

// longerRun returns a run of backticks, no shorter than least, that text lacks.
func longerRun(text, least string) string {
	longest, run := 0, 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", max(longest+1, len(least)))
}

// Table returns rows of Markdown as a table whose head is the first row.
func Table(rows [][]string) string {
	var b strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		b.WriteString("|\n")
		if i == 0 {
			b.WriteString("|" + strings.Repeat(" --- |", len(row)) + "\n")
		}
	}
	return b.String()
}
