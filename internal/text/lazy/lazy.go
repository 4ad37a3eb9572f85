// Package lazy compiles regular expressions on first use, so that a command starts quickly.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp returns the expression that matches any of the alternatives.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
