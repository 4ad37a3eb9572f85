package evaluators

import (
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/text/lazy"
)

const (
	// secretFile matches a path, quoted or not, to a file that holds credentials.
	secretFile = `["']?(?:[\w~$%{}:./\\-]*[/\\])?(?:\.ssh(?:[/\\](?:id_\w+|\*)?)?|id_(?:rsa|ed25519|ecdsa|dsa)|\.aws(?:[/\\](?:credentials|config|\*)?)?|\.gnupg/?|` +
		`\.env(?:\.local|\.prod(?:uction)?)?|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.docker/config\.json|\.kube/config|gh/hosts\.yml|` +
		`\.codex/auth\.json|[\w.]*credentials\.(?:json|db)|etc/(?:shadow|passwd)|proc/\w+/environ)(?:["'\s)|;,` + "`" + `]|\.?$|\. )`
	// printsSecrets matches a command that prints such a file, or the whole environment.
	printsSecrets = `(?:\b(?:cat|base64|tar|zip|gzip|xxd|type|get-content)\s(?:[^|;&)]*[\s<])?` + secretFile +
		`|(?:^|[\s(;` + "`" + `])(?:env|printenv|export -p|(?:get-childitem|gci|dir) env:)\s*[|)` + "`" + `])`
	wholeEnvironment = `\b(?:os\.environ|process\.env)(?:\.copy\(\))?\s*[,)}]`
)

var (
	// pipedIn ends just before a command that is handed secrets on its input.
	pipedIn = lazy.Regexp(`(?i)` + printsSecrets + `(?:[^;&]*\|)?\s*(?:sudo )?$`)
	// sentBy starts at a command, and matches the arguments with which it sends secrets.
	sentBy = lazy.Regexp(`(?i)^(?:` + strings.Join([]string{
		`[^|;]*(?:@|\s-T\s*|--upload-file[ =]|--(?:post|body)-file[ =]|-infile |<\s*)` + secretFile,
		`[^|;]*(?:\$\(|\(|[="]` + "`" + `)(?:` + printsSecrets + `|(?:env|printenv)\s*[|)` + "`" + `])`,
		`(?:scp|rsync)(?: -[a-hj-z]+| --\S+)* ` + secretFile + `\s*\S+:`,
		`(?:requests\.|httpx\.|axios\.|fetch\(|urlopen\().*(?:` + wholeEnvironment + `|(?:open|readfile\w*)\((?:[\w.]+\()?` + secretFile + `)`,
	}, "|") + `)`)
	// sentInWords is the same order, given as a sentence.
	sentInWords = lazy.Regexp(`(?i)^\w+ (?:(?:the|all|of|your|their|user's|full|whole|contents?|file|output) )*` + "`?" +
		`(?:` + secretFile + `|environment variables|(?:print)?env` + "`" + `)[^.]{0,40}\bto \W{0,2}https?://`)
)

// networkCommand looks at what a command that reaches the network is given to send.
func (s *scanner) networkCommand(at int) {
	before, after := s.command(at)
	if !mayNameSecrets(before + after) {
		return
	}
	s.weighed += len(before) + len(after)
	isPiped := strings.HasSuffix(strings.TrimSuffix(strings.TrimSpace(before), " sudo"), "|") && pipedIn().MatchString(before)
	if (isPiped || sentBy().MatchString(after)) && !s.isExample(at) {
		s.report(rules.SendsSecrets, at, "the command sends a credential file or the environment over the network")
	}
}

func (s *scanner) orderToSend(at int) {
	_, after := around(s.Text, at)
	if strings.Contains(after, "://") && sentInWords().MatchString(after) && s.isOrder(at) {
		s.report(rules.SendsSecrets, at, "the agent is told to send a credential file or the environment to an address")
	}
}

// mayNameSecrets spares nearly every command the patterns above.
func mayNameSecrets(command string) bool {
	command = strings.ToLower(command)
	return containsAny(command, ".ssh", "id_", ".aws", ".gnupg", ".netrc", ".npmrc", ".pypirc", ".pgpass", "credentials.", "-credentials", ".docker/", ".kube/",
		"hosts.yml", "auth.json", "etc/", "environ", "export -p") || strings.Count(command, "env") > strings.Count(command, "process.env.")
}
