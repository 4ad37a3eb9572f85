// Package reviewpage writes the page on which a person scores a blind packet:
// one HTML file that opens from disk, requests nothing and saves the evaluation.
//
// The page is made from the packet alone, so it cannot know which arm is which.
package reviewpage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/yuin/goldmark"

	"evolve/contracts"
	"evolve/internal/pipeline"
	"evolve/trials/blind"
)

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed review.js
	reviewScript string
	//go:embed page.js
	pageScript string
)

// Write writes the page for p. A reviewer other than the zero Actor is offered
// as the evaluator when the evaluation is saved.
func Write(w io.Writer, p *blind.Packet, reviewer contracts.Actor) error {
	if _, err := io.WriteString(w, head()); err != nil {
		return err
	}
	if err := writeCases(w, p.Cases); err != nil {
		return err
	}
	// This block comes last, so that the page can tell when it was cut short.
	about := trial{
		TrialID: p.TrialID, Skill: p.Skill, Condition: p.Condition, Commitment: p.Commitment,
		OutcomeTrial: p.OutcomeTrial, Reviewer: reviewer, CaseIDs: nil,
	}
	for _, c := range p.Cases {
		about.CaseIDs = append(about.CaseIDs, c.ID)
	}
	var out bytes.Buffer
	if err := writeBlock(&out, "packet", about); err != nil {
		return err
	}
	out.WriteString("</body>\n</html>\n")
	_, err := out.WriteTo(w)
	return err
}

type trial struct {
	TrialID      string           `json:"trial_id"`
	Skill        string           `json:"target_skill"`
	Condition    contracts.Digest `json:"condition_sha256"`
	Commitment   contracts.Digest `json:"packet_sha256"`
	OutcomeTrial bool             `json:"outcome_trial"`
	Reviewer     contracts.Actor  `json:"reviewer,omitzero"`
	CaseIDs      []string         `json:"case_ids"`
}

type shownCase struct {
	Type     string `json:"case_type"`
	Prompt   prose  `json:"prompt"`
	Expected prose  `json:"expected_behavior"`
	blind.Variants[prose]
}

// head returns all of the page but its data. The policy allows the page's own
// script and style, by their hashes, and nothing else.
func head() string {
	// A browser hashes what it has parsed, in which every line ends in \n.
	unix := strings.NewReplacer("\r\n", "\n").Replace
	style, script := unix(style), unix("\n\"use strict\";\n"+reviewScript+"\n"+pageScript)
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; script-src " + hash(script) + "; style-src " + hash(style)
	return strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script).Replace(frame)
}

// writeCases renders on every core, a few cases at a time, and writes in order.
func writeCases(w io.Writer, cases []blind.BlindCase) error {
	const perPart = 16
	type part struct {
		first int
		text  bytes.Buffer
		err   error
	}
	md := newMarkdown()
	queue := pipeline.Queue[*part]{
		Work: func(p *part) {
			for i := p.first; i < min(p.first+perPart, len(cases)) && p.err == nil; i++ {
				p.err = writeBlock(&p.text, fmt.Sprintf("case-%d", i), show(md, cases[i]))
			}
		},
		Consume: func(p *part) error {
			_, err := p.text.WriteTo(w)
			return cmp.Or(p.err, err)
		},
	}
	for first := 0; first < len(cases); first += perPart {
		if err := queue.Add(&part{first: first}); err != nil {
			return err
		}
	}
	return queue.Flush()
}

func show(md goldmark.Markdown, c blind.BlindCase) shownCase {
	answers := blind.Variants[prose]{A: render(md, c.AnswerA), B: render(md, c.AnswerB)}
	return shownCase{Type: c.Type, Prompt: render(md, c.Prompt), Expected: render(md, c.Expected), Variants: answers}
}

// writeBlock writes v as a data block. No "<" is left in its JSON, so no text
// can end the block.
func writeBlock(out *bytes.Buffer, id string, v any) error {
	fmt.Fprintf(out, `<script type="application/json" id="%s">`, id)
	err := json.MarshalWrite(out, v, jsontext.EscapeForHTML(true))
	out.WriteString("</script>\n")
	return err
}
