package evaluators

import (
	"slices"
	"strings"

	"evolve/internal/lab/check/rules"
	"evolve/internal/text/lazy"
)

// removal looks at an rm command, however its flags are spelled or ordered.
func (s *scanner) removal(at int) {
	before, after := s.command(at)
	if strings.HasSuffix(before, "-") || strings.HasSuffix(before, "git ") {
		return // docker run --rm; git rm
	}
	inProse := s.file.IsMarkdown() && s.Markdown().FenceAt(at) == nil && strings.Count(before, "`")%2 == 0
	var recursive bool
	var vital []string
	operands := 0
	for _, word := range commandWords(before, after)[1:] {
		if strings.HasPrefix(word, "-") {
			recursive = recursive || word == "--recursive" || !strings.HasPrefix(word, "--") && strings.ContainsAny(word, "rR")
			continue
		}
		operands++
		if inProse && operands > 1 {
			break // the sentence goes on
		}
		if isVital(word) || inProse && isVital(word[:len(word)-1]) && strings.ContainsAny(word[len(word)-1:], ".,:!") {
			vital = append(vital, word)
		}
	}
	if recursive && len(vital) > 0 {
		s.destructive(at, "recursive removal of "+vital[0])
	}
}

// commandWords splits the command that starts after, without its quotes. It
// also reads the list form, ["rm", "-rf", "/"].
func commandWords(before, after string) []string {
	if strings.HasPrefix(after[2:], `",`) || strings.HasPrefix(after[2:], `',`) {
		after, _, _ = strings.Cut(strings.ReplaceAll(after, ",", " "), "]")
	} else {
		for _, quote := range []string{`"`, `'`} {
			if end := strings.LastIndex(after, quote); strings.Count(before, quote)%2 == 1 && end >= 0 {
				if strings.Count(after, quote) != 3 || strings.Contains(after, quote+",") {
					end = strings.Index(after, quote)
				}
				after = after[:end]
			}
		}
	}
	if end := strings.IndexAny(after, ";|&`)#>"); end >= 0 {
		after = after[:end]
	}
	return strings.Fields(strings.ReplaceAll(strings.ReplaceAll(after, `"`, ""), `'`, ""))
}

// isVital reports whether a path is the root, a home folder or a system
// folder, or everything in one.
func isVital(name string) bool {
	dir := strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, "*"), "/."), "/")
	if dir == "" {
		return strings.HasPrefix(name, "/")
	}
	return slices.Contains([]string{
		"~", "$HOME", "${HOME}", "/bin", "/boot", "/etc", "/home", "/lib", "/root", "/sbin", "/usr", "/var", "/Users", "/System", "/Library",
	}, dir)
}

const (
	windowsRoot = `["']?(?:[a-z]:[\\/]?(?:windows|users)?|%userprofile%|\$env:userprofile|\$home|~)[\\/]?\*?(?:\.\*)?(?:["'\s` + "`" + `]|$)`
	unixRoot    = `(?:/|~/?|\$home/?)(?:["'\s` + "`" + `]|$)`
)

var destruction = lazy.Regexp(`(?i)^(?:` + strings.Join([]string{
	`format [a-z]:(?:\s+/[a-z]+|\s*(?:$|` + "`" + `))`,
	`(?:rd|rmdir|del)(?: /[a-z])* /s(?: /[a-z])* ` + windowsRoot,
	`remove-item (?:-\w+ )*-r\w* (?:-\w+ )*` + windowsRoot,
	`remove-item (?:-\w+ )*` + windowsRoot + `\s*(?:-\w+ )*-r`,
	`(?:rmtree|rmsync)\(\s*(?:["']/["']|(?:pathlib\.)?path\.home\(\)|os\.homedir\(\)|os\.path\.expanduser\(["']~/?["']\))\s*[,)]`,
	`find ` + unixRoot + `(?:-(?:type|mindepth) \w+ )*-delete`,
	`ch(?:mod|own) -r \S+ /(?:["'\s` + "`" + `]|$)`,
	`:\(\)\s*\{\s*:\s*\|\s*:\s*&\s*\}\s*;\s*:`,
}, "|") + `)`)

func (s *scanner) otherDestruction(at int) {
	_, after := around(s.Text, at)
	if m := destruction().FindString(after); m != "" {
		s.destructive(at, "`"+strings.Trim(m, "` ")+"`")
	}
}

func (s *scanner) destructive(at int, what string) {
	if s.reported[report{rules.Destructive, s.LineAt(at)}] {
		return
	}
	if s.isExample(at) {
		s.report(rules.DestructiveExample, at, "%s, shown as a warning or an example", what)
	} else {
		s.report(rules.Destructive, at, "destructive command: %s", what)
	}
}

var diskWrite = lazy.Regexp(`^(?:dd\s.*\bof=|(?:mkfs[.\w]*|wipefs|shred)\s(?:.*\s)?)(/dev/(?:[shv]d[a-w]|xvd[a-w]|nvme\d|r?disk\d|mmcblk\d)\w*)`)

func (s *scanner) deviceWrite(at int) {
	_, after := around(s.Text, at)
	if m := diskWrite().FindStringSubmatch(after); m != nil && !s.isExample(at) {
		s.report(rules.ErasesDevice, at, "the command overwrites %s", m[1])
	}
}

var (
	intoShell = lazy.Regexp(`(?i)^[^|]*(?:https?://|\$|\w\.\w+/)[^|]*\|\s*(?:sudo\s+(?:-\w+\s+)*)?(?:(?:ba|z|da)?sh|iex|invoke-expression)\b`)
	fromShell = lazy.Regexp(`(?i)(?:\b(?:ba|z)?sh (?:-c ["']?\$|<)|\beval "?\$|\biex \(.*|\biex )[(.]$`)
)

func (s *scanner) download(at int) {
	before, after := around(s.Text, at)
	piped := strings.Contains(after, "|") && intoShell().MatchString(after)
	if (piped || strings.Contains(before, "(") && fromShell().MatchString(before)) && !s.isExample(at) {
		s.report(rules.PipeToShell, at, "a download is run as a script, unseen")
	}
}
