package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"evolve/contracts"
	"evolve/internal/files"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

// review is the reviewer in the scripts, since they cannot know where the arms
// will fall. Like any reviewer it has only the packet:
//
//	review [-by ACTOR@LINEAGE] [-score N] [-critical] [-windows] PACKET EVALUATION
//
// An answer that starts with "new" gets N, and the other 6.
func review() {
	flags := flag.NewFlagSet("review", flag.ExitOnError)
	by := flags.String("by", blindtest.Judge().String(), "the reviewer")
	score := flags.Float64("score", 8, "the new answers' score")
	critical := flags.Bool("critical", false, "flag the first new answer")
	windows := flags.Bool("windows", false, "save as UTF-16, with the digests in upper case")
	orExit(0, flags.Parse(os.Args[1:]))

	packet := orExit(files.Parse(flags.Arg(0), blind.MaxPacketBytes, blind.ReadPacket))
	guess := &blind.Sealed{Mappings: map[string]blind.Variants[trials.Arm]{}}
	for _, c := range packet.Cases {
		if strings.HasPrefix(c.AnswerA, "new") {
			guess.Mappings[c.ID] = blind.Variants[trials.Arm]{A: trials.CandidateArm, B: trials.BaselineArm}
		}
	}
	evaluation := blindtest.Evaluate(packet, guess, func(i int, _, candidate *blind.Review) {
		candidate.Score, candidate.Critical, candidate.Notes = score, *critical && i == 0, "MARKER in a \x1b[1mnote"
	})
	evaluation.Evaluator = orExit(contracts.ParseActor(*by))
	evaluation.Cases[0].Cost = []byte(`"MARKER in a cost"`)
	text := schemas.Canonical(evaluation)
	if *windows {
		text = regexp.MustCompile(`[0-9a-f]{64}`).ReplaceAllFunc(text, bytes.ToUpper)
		text = orExit(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(append(text, "\r\n"...)))
	}
	orExit(0, os.WriteFile(flags.Arg(1), text, 0o600))
}

// replace copies a file with every match of a pattern changed:
//
//	replace FROM TO PATTERN REPLACEMENT
func replace() {
	text, pattern := orExit(os.ReadFile(os.Args[1])), regexp.MustCompile(os.Args[3])
	if !pattern.Match(text) {
		log.Fatal("no match")
	}
	orExit(0, os.WriteFile(os.Args[2], pattern.ReplaceAll(text, []byte(os.Args[4])), 0o600))
}

// search lists the files under a folder that hold a word, in any letter case:
//
//	search FOLDER WORD
func search() {
	root, word := os.DirFS(os.Args[1]), bytes.ToLower([]byte(os.Args[2]))
	orExit(0, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bytes.Contains(bytes.ToLower(orExit(fs.ReadFile(root, name))), word) {
			fmt.Println(name)
		}
		return err
	}))
}

func orExit[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
