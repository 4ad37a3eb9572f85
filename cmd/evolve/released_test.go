package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/demo"
	"evolve/internal/dev/testenv"
)

// releasedTables is the digest of the twelve tables that `evolve demo --out` wrote at commit 9ffc1a6.
const releasedTables = "6528fb380a24b03a7fa8bce3e24d23069e72b854406cbff633766c524a595710"

// The commands of the first release's manual accept what they accepted then, and nothing else.
func TestTheReleasedCommandsReachTheSameAcceptances(t *testing.T) {
	t.Parallel()
	dir := testenv.TempDir(t)
	if err := demo.Write(dir); err != nil {
		t.Fatal(err)
	}
	skills := []string{"release-notes", "sql-review", "commit-messages"}
	var tables []byte
	for _, skill := range skills {
		for _, name := range []string{"laptop", "nightly", "initial", "confirmation"} {
			table, err := os.ReadFile(filepath.Join(dir, skill, name+".csv"))
			if err != nil {
				t.Fatal(err)
			}
			tables = append(tables, table...)
		}
	}
	if contracts.Sum(tables) != releasedTables {
		t.Fatal("the demo's tables are not the released ones")
	}
	for _, skill := range skills {
		for i, size := range []string{"", "--cases 10 --repeats 3", "--cases 5", "--repeats 1"} {
			evolve := func(line string) string {
				t.Helper()
				var out bytes.Buffer
				line = strings.ReplaceAll(line, "./", filepath.Join(dir, skill)+"/")
				args := append(strings.Fields(line), "--state-root", filepath.Join(dir, fmt.Sprint("store-", skill, i)))
				if cli.Run(t.Context(), program, &cli.Env{Stdout: &out, Stderr: &out}, args) != 0 {
					t.Fatalf("evolve %s: %s", line, &out)
				}
				return out.String()
			}
			evolve("init --skill ./baseline --by me@laptop")
			evolve("ingest --results ./laptop.csv --by me@laptop")
			evolve("ingest --results ./nightly.csv --by nightly@ci")
			evolve("compile")
			evolve("register --skill ./edited --by me@laptop")
			evolve(fmt.Sprint("plan --results ./nightly.csv --seed seed", i, " ", size))
			evolve("plan --todo")
			evolve("record --phase initial --by nightly@ci ./initial.csv")
			evolve("record --phase confirmation --by nightly@ci ./confirmation.csv")
			if decision := evolve("decide"); strings.Contains(decision, "\nSHADOW_ACCEPTED") != (skill == "release-notes") {
				t.Errorf("%s, planned with %q:\n%s", skill, size, decision)
			}
			evolve("report --format markdown")
			evolve("validate")
		}
	}
}
