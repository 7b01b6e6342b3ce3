package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMisnamedColumnsAreNotReadAsZero(t *testing.T) {
	file := filepath.Join(t.TempDir(), "popularity.csv")
	if err := os.WriteFile(file, []byte("skill,download count\npdf,12\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadPopularity(file); err == nil || !strings.Contains(err.Error(), "no column is named downloads") {
		t.Errorf("got %v", err)
	}
}

func TestJSONInUTF16(t *testing.T) {
	file := filepath.Join(t.TempDir(), "popularity.json")
	wide := "\xff\xfe" + strings.Join(strings.Split(`{"pdf": {"stars": 12}}`, ""), "\x00") + "\x00"
	if err := os.WriteFile(file, []byte(wide), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadPopularity(file); err != nil || got["pdf"].Stars != 12 {
		t.Errorf("got %v, %v", got, err)
	}
}
