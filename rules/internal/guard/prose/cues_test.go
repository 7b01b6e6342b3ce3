package prose

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/skill-ls/skill-ls/rules/internal/wording"
)

var updateCues = flag.Bool("update-cues", false, "write prose_cues.txt anew")

func TestCueTable(t *testing.T) {
	groups := [][]string{{"trigger-hijack"}}
	for _, rule := range sentenceRules() {
		groups = append(groups, append(strings.Fields(rule.combination+" "+rule.hint), rule.cues...))
	}
	table := wording.SieveTable("# Code generated from the language files by go generate. DO NOT EDIT.", groups)
	if *updateCues {
		if err := os.WriteFile("prose_cues.txt", []byte(table), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != cueTable {
		t.Error("prose_cues.txt is out of date: run go generate ./rules")
	}
}

func BenchmarkCueSieve(b *testing.B) {
	for b.Loop() {
		wording.NewSieve(cueTable)
	}
}
