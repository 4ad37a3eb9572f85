package testenv

import (
	"regexp"
	"slices"
	"testing"
)

// A Block is a piece of fenced code in the manual.
type Block struct {
	Page     string
	Language string
	Name     string // what follows the language on the fence, as in "```sh gate"
	Text     string
}

var fence = regexp.MustCompile("(?ms)^ *```(\\S*) ?([^\n]*)\n(.*?)^ *```")

// Blocks returns all the manual's blocks, with those of each page in order.
func Blocks() (blocks []Block) {
	for page, text := range Manual() {
		for _, match := range fence.FindAllStringSubmatch(text, -1) {
			blocks = append(blocks, Block{Page: page, Language: match[1], Name: match[2], Text: match[3]})
		}
	}
	return blocks
}

// Recipe returns the text of the one block that has this name. Spell the name out
// in the call: that is how a test of the manual knows that the block is run.
func Recipe(t testing.TB, name string) string {
	t.Helper()
	named := slices.DeleteFunc(Blocks(), func(b Block) bool { return b.Name != name })
	if len(named) != 1 {
		t.Fatalf("the manual has %d blocks called %s", len(named), name)
	}
	return named[0].Text
}
