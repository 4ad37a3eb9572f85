package evals

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"evolve/internal/text/lazy"
	"evolve/trials"
)

// A lost run is excused and made again, so a message must state the
// infrastructure's error and not only mention one: a task may be about rate
// limits, and a skill's own script may meet a 401.

// classOfText returns the class that a headline states, or "" if it states none.
func classOfText(text string) trials.ErrorClass {
	if named := trials.ErrorClass(text); slices.Contains(classes, named) {
		return named
	}
	beforeTheAPI := apiSpeaks().Split(text, 2)[0]
	ownFault := refusedRequest().MatchString(text) || blamesSkill().MatchString(text) || fromTheTask().MatchString(beforeTheAPI) || isScriptsKey(text)
	if !ownFault {
		cause := wrappers().ReplaceAllString(text, "")
		for _, s := range signs() {
			if s.inAnyClause.MatchString(text) || s.asTheCause.MatchString(cause) {
				return s.class
			}
		}
	}
	switch {
	case timedOut().MatchString(text):
		return trials.Timeout
	case ownFault:
		return trials.Crash
	}
	return ""
}

// isScriptsKey reports whether a message is about the key of some service that the task uses.
func isScriptsKey(text string) bool {
	return scriptsKey().MatchString(text) && !modelsKey().MatchString(text)
}

// A sign is how messages state one of the infrastructure's classes.
type sign struct {
	class       trials.ErrorClass
	inAnyClause *regexp.Regexp // words that a model's API or a harness uses, and little else does
	asTheCause  *regexp.Regexp // words that any program may use, so they must be all that is said first
}

// newSign takes patterns: the class's HTTP statuses, and its two kinds of words.
func newSign(class trials.ErrorClass, statuses string, telling, common []string) sign {
	const (
		clause = `(^|[:;,.!·] |[(\[{"'<]|\w\.|raised | - )(\d{3}:? )?`
		end    = `($|[^\w./]|\.($|\W))`
	)
	if statuses != "" {
		status := `\W{0,4}(` + statuses + `)`
		telling = append(telling, `(api (call )?error|error.code|last status|unexpected status|request rejected)`+status,
			`api (call )?error.*, status`+status)
		common = append(common, `(`+statuses+`)$`, `(http(/[\d.]+| ?error)?|(request failed with )?status(.?code)?)`+status)
	}
	return sign{
		class:       class,
		inAnyClause: regexp.MustCompile(clause + `(` + strings.Join(telling, "|") + `)` + end),
		asTheCause:  regexp.MustCompile(`^(\d{3}:? )?(` + strings.Join(common, "|") + `)` + end),
	}
}

var signs = sync.OnceValue(func() []sign {
	return []sign{
		newSign(trials.RateLimit, "429|529", []string{
			`(api.?)?rate.?limit(ed|.?(error|exception|exceeded|reached|hit)|$)`, `too.?many.?requests`, `throttlingexception`,
			`(api)?overloaded(.?error|$)`, `this request would exceed (the|your) .*rate limit`, `server is temporarily limiting requests`,
			`apiusagelimiterror`, `(claude ai )?usage.limit.reached`, `you.{1,3}ve hit your (\w+ ){0,2}limit`, `you.{1,3}re out of (extra )?usage`,
			`you have reached your specified .*usage limits`, `(weekly|\d+-hour) limit reached`,
			`[\w ]*reached (its|your) [\w ]*spend(ing)? limit`, `resource_?exhausted(: 429|\. \{)?.*\b(429|quota)`, `repeated 529`,
			`(api )?quota.exceeded`, `insufficient.quota`, `you exceeded your current quota`,
			`we.{1,3}re currently experiencing high demand`, `(selected )?model is at capacity`,
		}, []string{`high demand`, `at capacity`}),
		newSign(trials.Auth, "401|402|403", []string{
			`(agent|api|llm).?auth(entication)?.?(error|exception|failed|failure|required)`, `authentication_?error`,
			`not logged in · please run /login`, `please (log out and )?sign in again`, `oauth token (has )?(expired|been revoked)`,
			`(invalid|incorrect|missing|no) (x-)?api.?key`, `\w*api.?key (is )?(not set|missing|invalid)`,
			`(your )?credit balance is too low`, `billing.(error|hard.limit)\w*`, `insufficient (balance|credits)`,
		}, []string{`auth(entication)?.?(error|exception|failed|failure|required)`, `failed to authenticate`, `unauthori[sz]ed$`, `not logged in$`}),
		newSign(trials.Outage, `5\d\d`, []string{
			`api(connection\w*|timeout|responsestalled)error`, `(api)?internalservererror`, `(api)?serviceunavailable(error|exception)`,
			`networkconnectionerror`, `there.{1,3}s an issue with the selected model`,
			`model_?not_?found(error)?`, `(api error|error.code|unexpected status)\W{0,4}(404|408)`,
			`unable to connect to api`, `stream disconnected before completion`,
			`api (call )?error\W+(request timed out|connection error|stream idle timeout|.*(fetch failed|socket hang up|econn\w+|enotfound|etimedout))`,
		}, []string{
			`connection error\.?$`, `request timed out\.?$`, `internal server error`, `service unavailable`, `bad gateway`, `gateway time-?out`,
			`error sending request`, `(connect |read )?econn(reset|refused)`, `socket hang up`, `status code \(no body\)`, `httpx\.connecterror`,
			`(reconnecting\W+)?waiting for network`,
		}),
		newSign(trials.Setup, "", []string{
			`(environment.?(start|build|setup)|agent.?(setup|installation)).?(timeout)?.?(error|failed|timeout)`,
		}, []string{`scaffold failed`, `set.?up.(failed|error|timeout)`}),
		newSign(trials.Cancelled, "", []string{`cancell?ederror`, `keyboardinterrupt`}, []string{`((job|run|trial|sample) (was )?)?cancell?ed$`}),
	}
})

var (
	// wrappers are what harnesses put before the cause.
	wrappers = lazy.Regexp(`^((exit( code)? \d+|error|exception|runtimeerror|api (call )?error|error calling [\w -]+|claude code returned an error result|` +
		`grader threw|judge call failed): )+`)

	// refusedRequest is the model's answer to what the skill asked of it.
	refusedRequest = lazy.Regexp(`request too large`, `prompt is too long`, `context.(window|length)`, `max_output_tokens`, `output token maximum`,
		`content.(filter|policy)`, `\bflagged\b`, `\brefusal\b`)

	// apiSpeaks is where a harness starts to quote the model's API.
	apiSpeaks = lazy.Regexp(`\bapi (call )?error\b`)

	blamesSkill = lazy.Regexp(`skill\.md`, `frontmatter`, `\b(invalid|malformed) skill\b`)

	// fromTheTask marks the errors of a check or of a program that the agent ran, whatever they go on to quote.
	fromTheTask = lazy.Regexp(`\b(assert|expected\b|wanted\b|command failed)`,
		`\b(type|key|name|attribute|import|syntax|reference|filenotfound|modulenotfound)error`,
		`(^|: )(gh|git|fatal|curl|wget|npm|pip|psql|kubectl|gcloud|aws|[\w/.-]+\.(sh|py|js)): `, `\bnpm err(or|!)`,
		`^(error: )?(tool( call| use)?|mcp( server)?) (error|failed)`)

	scriptsKey = lazy.Regexp(`(\b(script|service|server|bash)\b|\.(sh|py|js|ts)\b).*api.?key`)

	// modelsKey is in what harnesses and providers say of the model's own key.
	modelsKey = lazy.Regexp(`·`, `\bapi (call )?error\b`, `error.code`, `x-api-key`, `anthropic|claude|openai|codex|gemini|google|litellm|openrouter`)

	timedOut = lazy.Regexp(`time.?out`, `timed.?out`, `deadline.?exceeded`, `time.?limit`)
)
