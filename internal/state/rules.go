package state

import (
	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/schemas"
)

// Rules is the version of the rules under which new runs are opened. Every entry
// names the version that admitted it, and a run keeps that of its contract. A
// change that could judge a stored request differently needs a new version.
const Rules = 2

// A versioned names a kind of entry under one version of the rules.
type versioned struct {
	kind  string
	rules int
}

// table holds every kind of entry but receipts, which come by the million and
// have a path of their own. A line holds from its version until a later one replaces it.
var table = map[versioned]rule{}

// The judges read the table, so it cannot be filled where it is declared.
func init() {
	since := func(version int, rules ...rule) {
		for ; version <= Rules; version++ {
			for _, r := range rules {
				table[versioned{r.name, version}] = r
			}
		}
	}
	since(1,
		bind(Init, judgeInit),
		bind(Compile, judgeCompile),
		bind(Register, judgeRegister).withSchema("candidate-v1"),
		bind(FixedPlan, judgeFixedPlan),
		bind(Statement, judgeStatement),
		bind(Measure, judgeMeasure).withSchema("measurement-v1"),
		bind(Decide, judgeDecide),
		bind(Lab, judgeLab),
		bind(TrialSeal, judgeTrialSeal).withSchema("trial-seal-v1"),
		bind(TrialResult, judgeTrialResult),
		bind(Outputs, judgeOutputs),
	)
	since(2,
		bind(Register, judgeRegister),
		bind(TrialSeal, judgeTrialSeal),
		bind(TrialBallot, judgeTrialBallot),
		bind(SequentialPlan, judgeSequentialPlan),
		bind(Measure, judgeMeasure),
	)
}

func ruleFor(kind string, rules int) (rule, bool) {
	r, ok := table[versioned{kind, rules}]
	return r, ok
}

// SchemaOf names the schema of a request for the kind of entry, if there is such
// a kind. It admits all that earlier versions did.
func SchemaOf(kind string) (string, bool) {
	r, ok := ruleFor(kind, Rules)
	return r.schema, ok
}

// rulesOf returns the version under which a run was opened. A run that is yet to
// be opened, and an entry outside any run, get the latest.
func (s *State) rulesOf(run string) int {
	if r, ok := Init.last(s, run); ok && r.Run == run {
		return r.Rules
	}
	return Rules
}

// admit refuses a request that only later rules than its run's would understand.
func (r rule) admit(req Request) error {
	latest, known := SchemaOf(req.Kind)
	switch {
	case !known:
		return fault.Refuse("kind-not-found", "there is no such kind of entry")
	case r.schema == latest:
		return nil
	case r.judge == nil || schemas.Get(r.schema).Verify(req.Body) != nil:
		return ErrOldRules(req.Run, "this "+req.Kind)
	}
	return nil
}

// ErrOldRules is the refusal to do in a run what its rules do not provide for.
func ErrOldRules(run, what string) *fault.Error {
	return about(run, fault.Refuse("old-rules", "%s was opened under earlier rules, which do not take %s", run, what))
}

// checkVersion refuses a stored entry that claims other rules than its run's.
func (s *State) checkVersion(e *ledger.Entry) error {
	if opened, ok := Init.last(s, e.Run); ok && opened.Rules != e.Rules {
		return errOtherRules(e, opened.Rules)
	}
	return nil
}

func errOtherRules(e *ledger.Entry, rules int) error {
	return fault.Refuse("target-mismatch", "it names rules %d, and its run was opened under rules %d", e.Rules, rules)
}

func ruleOf(e *ledger.Entry) (rule, error) {
	r, known := ruleFor(e.Kind, e.Rules)
	if !known {
		return r, unknownRules(e)
	}
	return r, nil
}

func unknownRules(e *ledger.Entry) error {
	return breach(e, "this program has no rules for a %s of version %d", e.Kind, e.Rules).
		WithHint("if a later release of evolve wrote this ledger, use that one\n%s", ledger.WayBack)
}

// A rule is a Kind and its judge with the types erased, to go in one table.
type rule struct {
	name, schema string
	judge        func(*State, Request) (any, error)
	decode       func(*State, *ledger.Entry) error // into the state's records
	topics       func(*State, *ledger.Entry) ([]string, error)
}

func (r rule) withSchema(name string) rule {
	r.schema = name
	return r
}

// bind joins a kind to its judge, which gets the request both as it came and decoded.
func bind[Req, Out any](k Kind[Req, Out], judge func(*State, Request, Req) (Out, error)) rule {
	return rule{
		name: k.Name, schema: k.Schema,
		judge: func(s *State, req Request) (any, error) {
			var value Req
			if err := json.Unmarshal(req.Body, &value); err != nil {
				return nil, schemas.Unreadable(req.Body, err).At("", 0)
			}
			return judge(s, req, value)
		},
		decode: func(s *State, e *ledger.Entry) error {
			_, err := k.decode(s, e)
			return err
		},
		topics: k.topics,
	}
}
