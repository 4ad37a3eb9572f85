package formats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// A promptfooProvider is one of config.providers. Nothing else of the config is kept: it holds keys.
type promptfooProvider struct{ id, label, model string }

func (p *promptfoo) readConfig() error {
	if p.j.PeekKind() != '{' {
		return p.j.SkipValue()
	}
	return p.j.Members(func(name string) error {
		if name != "providers" && name != "targets" {
			return p.j.SkipValue()
		}
		list, err := readTree(p.j)
		for i := range list.inside[:min(len(list.inside), stream.MaxKept)] {
			p.providers = append(p.providers, promptfooProviderIn(&list.inside[i]))
		}
		return err
	})
}

// promptfooProviderIn reads "id", {"id": "id", ...} or {"id": {...}}.
func promptfooProviderIn(n *node) promptfooProvider {
	id := cmp.Or(n.text, n.word("id"))
	if id == "" && len(n.inside) == 1 {
		n = &n.inside[0]
		id = cmp.Or(n.word("id"), n.key)
	}
	return promptfooProvider{id, n.word("label"), n.object("config").word("model")}
}

// modelOf returns a provider's id unless it is a script, an address or an agent.
// Those name no model, and often differ between arms that use the same one.
func modelOf(provider string) string {
	parts := strings.SplitN(provider, ":", 3)
	switch {
	case slices.Contains([]string{"exec", "file", "python", "golang", "ruby", "package", "http", "https", "ws", "wss", "webhook"}, parts[0]):
		return ""
	case agentIn(provider) == "":
		return provider
	case len(parts) == 3: // openai:codex-sdk:gpt-5
		return parts[2]
	}
	return ""
}

// nameModels gives each column the model that its provider's config names. Providers
// with one id and label have their columns in the order of the config.
func (p *promptfoo) nameModels() {
	models := map[[2]string][]string{}
	for _, provider := range p.providers {
		key := [2]string{provider.id, provider.label}
		models[key] = append(models[key], provider.model)
	}
	arms := map[[2]string][]string{}
	for _, arm := range slices.SortedFunc(maps.Keys(p.columns), byNumber) {
		arms[p.columns[arm].key] = append(arms[p.columns[arm].key], arm)
	}
	configured := map[string]string{}
	for key, arms := range arms {
		choices := models[key]
		for i, arm := range arms {
			if len(choices) > 0 && len(arms)%len(choices) == 0 {
				configured[arm] = choices[i*len(choices)/len(arms)]
			}
		}
	}
	for i := range p.Settings {
		set := &p.Settings[i]
		set.Model = cmp.Or(configured[set.Arm], set.Model)
	}
}

func byNumber(a, b string) int {
	x, _ := scalar.ParseNumber(a)
	y, _ := scalar.ParseNumber(b)
	return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
}
