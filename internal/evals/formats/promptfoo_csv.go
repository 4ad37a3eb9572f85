package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
)

// promptfoo's CSV has a row for each test: its description and variables, and
// then a group of columns for each prompt and provider. A group starts with the
// reply. Older versions put the verdict in that cell, as "[PASS] (1.00) text".

type promptfooCSV struct {
	header
	groups []promptfooGroup
}

type promptfooGroup struct {
	reply   int
	columns map[string]int // the rest, by name
}

var (
	promptfooGroupColumns = []string{"reasoning", "status", "score", "named_scores", "grader_reason", "comment"}
	promptfooHeading      = lazy.Regexp(`(?s)^\[([^\]]*)\] (.*)$`)
	promptfooVerdict      = lazy.Regexp(`(?s)^\[(PASS|FAIL|ERROR)\] *(?:\((-?[\d.]+)[^)]*\))? *(.*)$`)
)

func looksLikePromptfooCSV(head []byte) bool {
	_, ok := findPromptfooCSV(head)
	return ok
}

func findPromptfooCSV(head []byte) (found promptfooCSV, ok bool) {
	inCells := bytes.Contains(head, []byte("[PASS]")) || bytes.Contains(head, []byte("[FAIL]"))
	if !inCells && !bytes.Contains(bytes.ToLower(head), []byte("grader reason")) {
		return found, false
	}
	for h := range headers(head) {
		found = promptfooCSV{header: h}
		for i, name := range h.names {
			last := len(found.groups) - 1
			switch {
			case last >= 0 && slices.Contains(promptfooGroupColumns, name):
				found.groups[last].columns[name] = i
			case promptfooHeading().MatchString(h.cells[i]), startsGroup(h.names[i+1:]):
				found.groups = append(found.groups, promptfooGroup{i, map[string]int{}})
			}
		}
		if len(found.groups) > 0 && (inCells || found.groups[0].columns["status"] > 0) {
			return found, true
		}
	}
	return found, false
}

func startsGroup(next []string) bool {
	if len(next) > 0 && next[0] == "reasoning" {
		next = next[1:]
	}
	return len(next) > 2 && slices.Equal(next[:3], []string{"status", "score", "named_scores"})
}

func readPromptfooCSV(s *sheet, text *bufio.Reader, opt *Options) error {
	head, _ := text.Peek(headSize) // an error comes again with the reading
	layout, ok := findPromptfooCSV(head)
	if !ok {
		return s.Refuse(0, "has no header like that of promptfoo's CSV").WithHint("point at what `promptfoo eval -o results.json` writes")
	}
	p := newPromptfoo(s, nil, opt)
	rows := layout.rows(s, text)
	for {
		cells, line, err := rows.next()
		if errors.Is(err, io.EOF) {
			return p.end()
		}
		if err == nil {
			err = layout.take(p, cells, line)
		}
		if err != nil {
			return err
		}
	}
}

func (c *promptfooCSV) take(p *promptfoo, cells []string, line int) error {
	if len(cells) <= c.groups[len(c.groups)-1].reply {
		return p.Refuse(line, "has %d cells, but the header has %d", len(cells), len(c.names)).WithHint("export it from promptfoo again")
	}
	var description string
	var vars []string
	for i, cell := range cells[:c.groups[0].reply] {
		if i == 0 && c.names[i] == "description" {
			description = cell
		} else if cell != "" {
			vars = append(vars, c.names[i]+"="+scalar.Tidy(cell))
		}
	}
	slices.Sort(vars)
	about := promptfooCase(description, strings.Join(vars, ", "), "")
	for i, group := range c.groups {
		row, ran := group.row(cells)
		if !ran {
			continue
		}
		row.about, row.PromptIdx = about, stream.Text(strconv.Itoa(i))
		row.Prompt.Label = stream.Text(c.cells[group.reply])
		if heading := promptfooHeading().FindStringSubmatch(c.cells[group.reply]); heading != nil {
			// The provider is its id or its label, and only an id names a model.
			row.Provider.Label, row.Prompt.Label = stream.Text(heading[1]), stream.Text(heading[2])
			if strings.Contains(heading[1], ":") {
				row.Provider.ID = row.Provider.Label
			}
		}
		if row.err != nil {
			return p.Refuse(line, "%v", row.err).In(c.cells[group.reply]).WithHint("export it from promptfoo again")
		}
		if err := p.take(&row, line); err != nil {
			return err
		}
	}
	return nil
}

// row returns the group's cells as the JSON has them. ran is false if they are empty.
func (g promptfooGroup) row(cells []string) (row promptfooRow, ran bool) {
	cell := func(name string) string {
		if i, ok := g.columns[name]; ok && i < len(cells) {
			return cells[i]
		}
		return ""
	}
	reply, status, score := cells[g.reply], strings.ToUpper(cell("status")), cell("score")
	if parts := promptfooVerdict().FindStringSubmatch(reply); status == "" && parts != nil {
		status, score, reply = parts[1], parts[2], parts[3]
	}
	row.Success, row.Response.Output = new(status == "PASS"), replyText(evals.ReplyOf([]byte(reply)))
	row.Score.Value, row.Score.Known = scalar.ParseDecimal(score)
	row.Grading = &promptfooGrading{Pass: status == "PASS", Reason: stream.Text(cell("grader_reason"))}
	_ = stream.Unmarshal([]byte(cell("named_scores")), &row.NamedScores) // there may be none
	switch status {
	case "ERROR":
		row.FailureReason, row.Error = scalar.AmountOf(promptfooError), stream.Text(cmp.Or(reply, cell("grader_reason")))
	case "PASS", "FAIL":
		if score != "" && !row.Score.Known {
			row.err = errors.New("its score is not a number")
		}
	default:
		row.err = errors.New("its status is not PASS, FAIL or ERROR")
	}
	return row, status != "" || reply != ""
}
