package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/text/plain"
	"evolve/schemas"
)

// A promptfooColumn is one prompt on one provider: an arm.
type promptfooColumn struct {
	prompt, provider string    // for display
	key              [2]string // the provider's id and label
	model, runtime   string
}

func (p *promptfoo) column(r *promptfooRow) evals.Setting {
	prompt, provider, arm := firstOf(r.Prompt.Label, r.Prompt.Display), string(r.Provider.ID), string(r.PromptIdx)
	if arm == "" { // before version 3
		arm = string(contracts.Sum([]byte(prompt + "\n" + provider + "\n" + string(r.Provider.Label))))
	}
	c, ok := p.columns[arm]
	if !ok {
		c = promptfooColumn{
			prompt: shorten(prompt), provider: shorten(firstOf(string(r.Provider.Label), provider)),
			key:   [2]string{provider, string(r.Provider.Label)},
			model: firstOf(string(r.Provider.Config.Model), modelOf(provider)), runtime: agentIn(provider),
		}
		p.columns[arm] = c
	}
	return evals.Setting{Arm: arm, Model: c.model, Runtime: c.runtime}
}

// armNames calls each column by its prompt's or provider's label if those are
// all distinct identifiers, else by its number.
func (p *promptfoo) armNames() map[string]string {
	arms := slices.SortedFunc(maps.Keys(p.columns), func(a, b string) int {
		x, y := p.columns[a], p.columns[b]
		return cmp.Or(strings.Compare(x.prompt, y.prompt), strings.Compare(x.provider, y.provider), strings.Compare(a, b))
	})
	for _, label := range []func(promptfooColumn) string{
		func(c promptfooColumn) string { return c.prompt },
		func(c promptfooColumn) string { return c.provider },
	} {
		names, taken := map[string]string{}, map[string]bool{}
		for _, arm := range arms {
			if name := scalar.Keyword(label(p.columns[arm])); evals.RoleOf(name) != "" || len(arms) > 1 && schemas.Plain(name) {
				names[arm], taken[name] = name, true
			}
		}
		if len(taken) == len(arms) {
			return names
		}
	}
	names := map[string]string{}
	for i, arm := range arms {
		if len(arms) > 1 && len(arm) == sha256.Size*2 {
			names[arm] = strconv.Itoa(i)
		}
	}
	return names
}

func (p *promptfoo) nameArms() {
	names := p.armNames()
	for i := range p.Settings {
		set := &p.Settings[i]
		c := p.columns[set.Arm]
		if set.ArmName = names[set.Arm]; len(p.columns) > 1 {
			set.About = plain.Redact(strings.TrimSuffix(fmt.Sprintf("%q on %s", c.prompt, c.provider), " on "))
		} else if set.ArmName == "" {
			set.Arm = ""
		}
	}
}
