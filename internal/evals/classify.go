package evals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// classes lists the error classes. A record holds an index into it.
var classes = []trials.ErrorClass{
	"", trials.Timeout, trials.Crash, trials.Skipped, trials.Ungraded, trials.RateLimit, trials.Auth, trials.Setup,
}

type sign struct {
	class   trials.ErrorClass
	pattern *regexp.Regexp
}

// The infrastructure's classes excuse a run and have it made again, so a message
// must state such an error, at the start of a clause, and not only mention one:
// a task may be about rate limits, and a skill may use up a budget of its own.
var signs = sync.OnceValue(func() []sign {
	states := func(status string, phrases ...string) *regexp.Regexp {
		const clause = `(^|[:;,.!·] |[(\[{"'<]|\w\.|raised |^\d{3} | - )`
		pattern := clause + `(` + strings.Join(phrases, "|") + `)($|[^\w./]|\.($|\W))`
		if status != "" {
			pattern += `|^(` + status + `)$|\b(http(/[\d.]+| error)?|api (call )?error|error.code|status(.?code)?)\W{0,4}(` + status + `)\b`
		}
		return regexp.MustCompile(pattern)
	}
	return []sign{
		{trials.RateLimit, states("429|529", `(api.?)?rate.?limit(ed|.?(error|exception|exceeded|reached|hit)|$)`, `apiusagelimiterror`,
			`(claude ai )?usage limit reached`, `you.{1,3}ve hit your (\w+ )?limit`, `too.?many.?requests`, `throttlingexception`,
			`overloaded(.?error|$)`, `(api )?quota.exceeded`, `insufficient.quota`, `you exceeded your current quota`)},
		{trials.Auth, states("401", `((agent|api|llm).?)?auth(entication)?.?(error|exception|failed|failure|required)`, `failed to authenticate`,
			`unauthori[sz]ed$`, `not logged in($| · please run /login)`, `(your )?credit balance is too low`,
			`(invalid|incorrect|missing|no) (x-)?api.?key`, `\w*api.?key (is )?(not set|missing|invalid)`)},
		{trials.Setup, states("", `(environment.?(start|build|setup)|agent.?(setup|installation)).?(timeout)?.?(error|failed|timeout)`,
			`^scaffold failed`, `^set.?up.(failed|error|timeout)`)},
		{trials.Timeout, regexp.MustCompile(`time.?out|timed.?out|deadline.?exceeded|time.?limit`)},
	}
})

// ownFault marks the errors of a check or a program, whatever they go on to
// quote, and a request that is too large for any retry to help.
var ownFault = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(assert|expected\b|command failed|request too large|(type|key|name|attribute|import|syntax|reference|filenotfound|modulenotfound)error)`)
})

// Trouble is what a tool reports of a run that went wrong. Give every field that
// the tool has: the structured ones outrank the message.
type Trouble struct {
	Kind    string // the error's type or code, such as "ApiRateLimitError" or "max_output_tokens"
	Status  int    // the HTTP status with which the model's API, or the judge's, answered
	Stop    string // why the model stopped, such as "refusal" or "content_filter"
	Message string

	Judge      bool // it was the grader that failed, and not the agent
	NotStarted bool // the tool's own record shows that the agent never began
	Cancelled  bool // the tool cancelled or withdrew the run
}

// Class returns the class of the trouble, or "" for none.
func (t Trouble) Class() trials.ErrorClass {
	if class := Classify(t.Kind); class != "" && class != trials.Crash || t.Message == "" {
		return class
	}
	return Classify(t.Message)
}

// Classify returns the class of an error's name or message, or "" for none.
func Classify(message string) trials.ErrorClass {
	// Only the headline counts: a stack trace names all manner of things.
	headline, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	headline = scalar.Keyword(headline[:min(len(headline), 300)])
	if named := trials.ErrorClass(headline); slices.Contains(classes, named) {
		return named
	}
	for _, s := range signs() {
		if s.pattern.MatchString(headline) && (!s.class.Infrastructure() || !ownFault().MatchString(headline)) {
			return s.class
		}
	}
	return trials.Crash
}
