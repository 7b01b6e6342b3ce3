package source

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skill-ls/skill-ls/analyzer/bom"
	"github.com/skill-ls/skill-ls/rules"
)

// ReadList returns the sources in a file, or in stdin if it is "-": one a line,
// with # before a comment. Relative paths start at the file's folder.
func ReadList(file string, stdin io.Reader) ([]string, error) {
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read the list of sources: %w", err)
		}
		defer opened.Close()
		stdin = opened
	}
	data, err := io.ReadAll(bom.Reader(stdin))
	if err != nil {
		return nil, fmt.Errorf("cannot read the list of sources: %w", err)
	}
	var sources []string
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		switch line = strings.TrimSpace(line); {
		case line == "":
		case filepath.IsAbs(line) || strings.Contains(line, ":"):
			sources = append(sources, line)
		default:
			sources = append(sources, filepath.Join(filepath.Dir(file), line))
		}
	}
	return sources, nil
}

// Installed returns the folders in which agents look for skills, for this user
// and in the project at dir. It leaves out those that do not exist.
func Installed(dir string) ([]string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find the installed skills: %w", err)
	}
	var folders []string
	for _, agent := range rules.Agents() {
		for _, folder := range agent.UserFolders {
			folders = append(folders, filepath.Join(home, folder))
		}
		for _, folder := range agent.ProjectFolders {
			folders = append(folders, filepath.Join(dir, folder))
		}
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return !isFolder(folder) }), nil
}
