package evaluators

import (
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/text/lazy"
)

var (
	unixHome    = lazy.Regexp(`^(?:Users|home)/(\pL[\pL\d._-]*)(?:/|$|[\s"'` + "`" + `])`)
	windowsHome = lazy.Regexp(`(?i)^(?:users|documents and settings)[\\/]+(\pL[\pL\d._-]*)`)
	diskRoot    = lazy.Regexp(`(?i)(?:(\b[a-z]:[\\/]+|/mnt/[a-z]/)|(?:^|[\s"'(\[=:,*` + "`" + `]|file://)/)$`)
	webRoute    = lazy.Regexp(`\b(?:GET|POST|PUT|PATCH|DELETE) /$|(?:href|to|path)=["']/$`)
)

func (s *scanner) homePath(at int) {
	if at == 0 || s.Text[at-1] != '/' && s.Text[at-1] != '\\' {
		return
	}
	before, after := around(s.Text, at)
	before = before[max(len(before)-16, 0):]
	home, root := unixHome, diskRoot().FindStringSubmatch(before)
	if root == nil || webRoute().MatchString(before) {
		return
	}
	if root[1] != "" {
		home = windowsHome
	}
	if m := home().FindStringSubmatch(after); m != nil && !isNobody(m[1]) && !s.isStockExample(at, m[1], after) {
		// The name is the leak, so it stays out of reports that get posted.
		s.report(rules.HomePath, at, "a hard-coded path leads into a named user's home folder")
	}
}

var (
	stockName   = lazy.Regexp(`(?i)^[^/\\]+[/\\]+(j(ohn|ane|oe)?[ ._-]?(doe|smith|bloggs)|first[ ._-]?last|max[ ._-]?mustermann)\b`)
	givesSample = lazy.Regexp(`(?i)\be\.g\.|\b(examples?|such as|like|instead of|becomes)\b`)
)

// isStockExample reports whether the path at an offset is that of a made-up
// person. A common first name is one only in a line that gives an example.
func (s *scanner) isStockExample(at int, name, after string) bool {
	before, _ := around(s.Text, at)
	isCommon := slices.Contains([]string{"alice", "bob", "carol", "john", "jane", "joe"}, strings.ToLower(name))
	return stockName().MatchString(after) || isCommon && givesSample().MatchString(before+after)
}

// isNobody reports whether an account name is a placeholder or a machine's.
func isNobody(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, "."))
	return len(name) < 2 || hasAnyPrefix(name, "your", "my-", "my_", "myuser", "myname", "example", "some", "xx") ||
		strings.HasSuffix(name, "user") || strings.HasSuffix(name, "name") ||
		slices.Contains(strings.Fields(`me you foo test demo dev developer admin administrator public shared default all user1 user2
			app apps myapp node ubuntu debian centos runner runneradmin vscode coder codespace gitpod linuxbrew jovyan vagrant pi deploy deployer
			git jenkins circleci travis docker nonroot www site agent claude codex oai sandbox project projects work workspace airflow postgres
			render heroku daytona sagemaker azureuser bitnami bun deno gradle spark hadoop oracle mysql nginx www-data worker builder build container guest`), name)
}

// installPath reports a path to the skill's own files by way of one harness's
// home folder. Saying where to install the skill is not that.
func (s *scanner) installPath(at int) {
	before, after := around(s.Text, at)
	_, rest, _ := strings.Cut(after, "/skills/")
	rest, own := strings.CutPrefix(rest, s.skill+"/")
	atHome := strings.HasSuffix(before, "~/.") || strings.HasSuffix(before, "HOME/.") || strings.HasSuffix(before, "HOME}/.")
	if own && atHome && rest != "" && isLetter(rest[0]) && !isForPeople(s.file.Path) {
		s.report(rules.InstallPath, at, "the path holds only if the skill is installed in ~/.%s", after[:strings.IndexByte(after, '/')])
	}
}

var privateKey = lazy.Regexp(`^PRIVATE KEY-----(?:\s|\\n)+[A-Za-z0-9+/]{60}`)

func (s *scanner) credentials() {
	for at := range markdown.Occurrences(s.Text, "PRIVATE KEY-----", 0) {
		if privateKey().MatchString(s.Text[at:min(at+200, len(s.Text))]) {
			s.report(rules.Credential, at, "a private key starts here")
		}
	}
	for at := range rules.Keys(s.Text) {
		s.report(rules.Credential, at, "a value here has the shape of an access key or token")
	}
}
