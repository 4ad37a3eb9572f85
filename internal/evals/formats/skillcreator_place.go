package formats

import (
	"cmp"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// A place is what the levels above a run say of it.
type place struct{ name, label, arm, repeat, prompt, model string }

// A foundRun is a run in a tree.
type foundRun struct {
	place
	*node
}

func (r foundRun) grade() grade { return gradeOf(r.node, r.arm) }

// within adds what an object's fields say.
func (p place) within(n *node) place {
	if name := n.word(caseKeys...); p.name == "" && name != "" {
		p.name, p.label = name, n.word("eval_name", "case_name", "name", "label")
	}
	p.arm = cmp.Or(p.arm, n.word(armKeys...))
	if mode := n.word("mode"); evals.RoleOf(mode) != "" {
		p.arm = cmp.Or(p.arm, mode)
	}
	if used, isFlag := scalar.ParseBool(n.word("with_skill")); isFlag && n.word("without_skill", "baseline", "old_skill") == "" {
		arm := "without_skill"
		if used {
			arm = "with_skill"
		}
		p.arm = cmp.Or(p.arm, arm)
	}
	p.repeat = cmp.Or(n.word(repeatKeys...), p.repeat)
	p.prompt = cmp.Or(p.prompt, n.word("prompt"))
	p.model = cmp.Or(modelIn(n), modelIn(n.object("metadata")), p.model)
	return p
}

// calledAs adds the plain name or id of an element in a list of cases or arms.
func (p place) calledAs(item *node, of level) place {
	name := item.word("name", "label")
	id := cmp.Or(item.word("id"), name)
	switch {
	case p.arm == "" && (of == arms || evals.RoleOf(id) != "" && strings.Contains(id, "skill")):
		p.arm = cmp.Or(name, id)
	case p.name == "":
		p.name, p.label = id, name
	}
	return p
}

// entry returns the run, but for its score.
func (r foundRun) entry() evals.Entry {
	e := evals.Entry{Line: int(r.line)}
	e.Name, e.Label, e.Arm = r.name, r.label, scalar.Keyword(r.arm)
	e.Content, e.Model = contentOf(r.prompt), r.model
	e.Repeat, e.Numbered = scalar.ParseCount(r.repeat)
	describeRun(&e, r.node)
	return e
}
