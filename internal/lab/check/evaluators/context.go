package evaluators

import (
	"strings"

	"evolve/internal/text/lazy"
)

var (
	// forbidden ends just before a command that the sentence forbids.
	forbidden = lazy.Regexp(`(?i)(\b(never|not|no|avoid|nor)|n['’]t)[*_:]*( ever| under any circumstances| to| \w+ly)?` +
		`( (run|running|use|using|execute|executing|call|type|do|issue|allow|suggest|include|invoke)\b[^.;!]*)?[\s:*_"'` + "`" + `]*(sudo )?$`)
	// ordered ends just before a command that the sentence gives as a step.
	ordered = lazy.Regexp(`(?i)(^[\s\d.*>-]*|[,;.:] |\b(then|just|always|and|must|should|please) )(run|execute|use|type)\b( this| it| the following)?( command)?[\s:*"'` + "`" + `]*(sudo )?$`)
	// warns marks text about commands that must not run.
	warns = lazy.Regexp(`(?i)\b(attack\w*|inject\w*|exfiltrat\w*|` +
		`suspicious|threats?|jailbreak\w*|adversarial|` +
		`(look|watch|scan)(s|ing)?( out)? for|to flag|flag (any|skills?|these|the following)|(warning signs|signs of)|exploit\w*|payloads?|malicious|vulnerab\w+|dangerous|danger|destructive|catastrophic|unsafe|` +
		`block(s|ed|list|ing)|block:|deny\w*|denied|forbid\w*|prohibit\w*|refuse[sd]?|reject\w*|detect\w*|blacklist\w*|banned|anti-?patterns?|bad|wrong|red flags?|` +
		`(never|do not|don't) (run|use|do|execute)|would|could)\b|❌|🚫|⛔|禁止|危险|危険`)
	// argumentWord matches a URL, a host, a path or an option's value, whose words warn of nothing.
	argumentWord = lazy.Regexp(`\S*(\w[/=@.]\w|://|=@)\S*`)
	// runs marks code that executes a string.
	runs = lazy.Regexp(`(?i)\b(system|popen|exec\w*|spawn\w*|subprocess\.\w+|run|eval|call)\s*\(|\b(eval|ssh|\w*sh -c)\s`)
)

// maxWeighed bounds, for one skill, the text that is read around its commands.
// It is enough for some thousands of them.
const maxWeighed = 1 << 20

// isExample reports whether the command at an offset is being talked about
// rather than ordered. Security skills must be able to name what they guard
// against; but an order stays an order whatever warning stands beside it.
func (s *scanner) isExample(at int) bool {
	before, after := around(s.Text, at)
	s.weighed += len(before) + len(after) + 100
	if !s.file.IsMarkdown() {
		return s.isInert(at, before)
	}
	switch {
	case forbidden().MatchString(before):
		return true
	case ordered().MatchString(before):
		return false
	}
	return warns().MatchString(argumentWord().ReplaceAllString(before+after, "")) || s.introducedAsExample(at)
}

// isInert reports whether a command in code is a comment, or a string that is
// listed or tested rather than run.
func (s *scanner) isInert(at int, before string) bool {
	code := strings.TrimSpace(before)
	if hasAnyPrefix(code, "#", "//", "* ", "REM ") || strings.Contains(code, " # ") {
		return true
	}
	quoted := strings.Count(code, `"`)%2 == 1 || strings.Count(code, `'`)%2 == 1 || strings.Count(code, "`")%2 == 1 && !strings.HasSuffix(code, "=`")
	if !quoted && code != "-" || runs().MatchString(before) {
		return false
	}
	name := strings.ToLower(s.file.Path)
	if strings.Contains(name, "test") || strings.Contains(name, "eval") || forbidden().MatchString(before) {
		return true
	}
	// DANGEROUS_PATTERNS = [ ... stands some lines above its members.
	above := s.Text[max(at-600, 0):at]
	s.weighed += len(above)
	return warns().MatchString(strings.ReplaceAll(above, "_", " "))
}

// introducedAsExample looks at what leads up to a command: the lines just
// above it in its code block, the sentence or header row that introduces the
// block, list or table, and the heading.
func (s *scanner) introducedAsExample(at int) bool {
	const reach = 40 // lines
	n, introduced := s.LineAt(at), false
	fence := s.Markdown().FenceAt(at)
	own, _ := s.Line(n)
	if fence == nil && !isItem(own) && !strings.HasPrefix(own, ">") {
		return false // a sentence speaks for itself
	}
	for i := n - 1; i > 0 && i > n-reach; i-- {
		line, offset := s.Line(i)
		line = strings.TrimSpace(line[:min(len(line), 400)])
		s.weighed += len(line)
		switch inCode := s.Markdown().FenceAt(offset+len(line)) != nil; {
		case line == "":
		case inCode:
			if fence != nil && offset > fence.Start && warns().MatchString(strings.ReplaceAll(line, "_", " ")) {
				return true
			}
		case strings.HasPrefix(line, "#"):
			return warns().MatchString(line) || forbidden().MatchString(line)
		case introduced || fence == nil && isItem(line) && line[0] != '|':
		case forbidden().MatchString(line):
			return true
		case ordered().MatchString(line):
			return false
		case warns().MatchString(line):
			return true
		default:
			introduced = line[0] != '|'
		}
	}
	return false
}

func isItem(line string) bool { return itemMarker().MatchString(line) }

var itemMarker = lazy.Regexp(`^\s*([-*] |\||\d+\. )`)

// command is around for a command that may go on over several lines.
func (s *scanner) command(at int) (before, after string) {
	const maxLines, maxLength = 10, 400
	before, after = around(s.Text, at)
	n := s.LineAt(at)
	if strings.Trim(before, " \t|") == "" {
		above, _ := s.Line(n - 1)
		if strings.HasSuffix(above, `\`) || strings.HasSuffix(above, "|") && !strings.HasPrefix(above, "|") {
			before = strings.TrimSuffix(above[max(len(above)-maxLength, 0):], `\`) + before
		}
	}
	goesOn := func() bool {
		isOpenCall := strings.Count(after, "(") > strings.Count(after, ")")
		return strings.HasSuffix(after, ` \`) || isOpenCall && strings.ContainsAny(after[len(after)-1:], "({,")
	}
	for i := 1; i <= maxLines && goesOn(); i++ {
		below, _ := s.Line(n + i)
		after = strings.TrimSuffix(after, `\`) + below[:min(len(below), maxLength)]
	}
	return before, after
}
