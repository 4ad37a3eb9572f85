// Package reviewpage writes the page on which a person scores a blind packet:
// one HTML file that opens from disk, requests nothing and saves the evaluation.
//
// The page is made from the packet alone, so it cannot know which arm is which.
package reviewpage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/internal/pipeline"
	"evolve/trials/blind"
)

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed script
	scripts embed.FS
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
	var out bytes.Buffer
	if err := writeBlock(&out, "packet", describe(p, reviewer)); err != nil {
		return err
	}
	out.WriteString("</body>\n</html>\n")
	_, err := out.WriteTo(w)
	return err
}

// EvaluationName returns the name under which the page saves an evaluation. Unless
// the trial has a panel, panellist is the zero Actor.
func EvaluationName(trialID string, packet contracts.Digest, panellist contracts.Actor) string {
	if panellist == (contracts.Actor{}) {
		return fileStem(trialID, packet) + ".evaluation.json"
	}
	return fileStem(trialID, packet) + "." + strings.ToLower(panellist.String()) + ".evaluation.json"
}

// fileStem names the packet too, since two sealings may share a trial's id.
func fileStem(trialID string, packet contracts.Digest) string { return trialID + "." + packet.Short() }

// A heading is what the script knows of a packet without reading its cases.
type heading struct {
	TrialID      string                             `json:"trial_id"`
	Title        string                             `json:"title"`
	FileStem     string                             `json:"file_stem"`
	Condition    contracts.Digest                   `json:"condition_sha256"`
	Commitment   contracts.Digest                   `json:"packet_sha256"`
	OutcomeTrial bool                               `json:"outcome_trial"`
	Reviewer     contracts.Actor                    `json:"reviewer,omitzero"`
	Panel        blind.Reviewers                    `json:"panel,omitempty"`
	CaseIDs      []string                           `json:"case_ids"`
	Checks       []blind.Variants[contracts.Digest] `json:"artifact_checks,omitempty"`
}

func describe(p *blind.Packet, reviewer contracts.Actor) heading {
	h := heading{
		TrialID: p.TrialID, Title: p.Skill + " · " + p.TrialID + " · packet " + p.Commitment.Short(), FileStem: fileStem(p.TrialID, p.Commitment),
		Condition: p.Condition, Commitment: p.Commitment, OutcomeTrial: p.OutcomeTrial, Reviewer: reviewer, Panel: p.Panel,
	}
	for _, c := range p.Cases {
		h.CaseIDs = append(h.CaseIDs, c.ID)
		if c.CheckA != "" {
			h.Checks = append(h.Checks, blind.Variants[contracts.Digest]{A: c.CheckA, B: c.CheckB})
		}
	}
	return h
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
	style, script := unix(style), unix(joinScripts())
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; script-src " + hash(script) + "; style-src " + hash(style)
	return strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script).Replace(frame)
}

// joinScripts makes one script of the files. Their order does not matter, since
// none uses another before the page has loaded.
func joinScripts() string {
	joined := "\n\"use strict\";\n"
	entries, _ := scripts.ReadDir("script") // embedded files cannot fail to be read
	for _, entry := range entries {
		source, _ := scripts.ReadFile("script/" + entry.Name())
		joined += "\n" + string(source)
	}
	return joined
}

// writeCases renders on every core, a few cases at a time, and writes in order.
func writeCases(w io.Writer, cases []blind.BlindCase) error {
	const perPart = 16
	type part struct {
		first int
		text  *bytes.Buffer
		err   error
	}
	md := newMarkdown()
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	queue := pipeline.Queue[*part]{
		Work: func(p *part) {
			p.text = buffers.Get().(*bytes.Buffer)
			for i := p.first; i < min(p.first+perPart, len(cases)) && p.err == nil; i++ {
				p.err = writeBlock(p.text, fmt.Sprintf("case-%d", i), show(md, cases[i]))
			}
		},
		Consume: func(p *part) error {
			_, err := p.text.WriteTo(w)
			buffers.Put(p.text)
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

func show(md markdown, c blind.BlindCase) shownCase {
	answers := blind.Variants[prose]{A: md.render(c.AnswerA), B: md.render(c.AnswerB)}
	return shownCase{Type: c.Type, Prompt: md.render(c.Prompt), Expected: md.render(c.Expected), Variants: answers}
}

// writeBlock writes v as a data block. No "<" is left in its JSON, so no text
// can end the block.
func writeBlock(out *bytes.Buffer, id string, v any) error {
	fmt.Fprintf(out, `<script type="application/json" id="%s">`, id)
	err := json.MarshalWrite(out, v, jsontext.EscapeForHTML(true))
	out.WriteString("</script>\n")
	return err
}
