package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// places are this machine's catch-all folders, with links resolved. A SKILL.md
// that lies directly in one has nothing to do with its neighbours.
type places struct {
	home   string
	others []string
}

func newPlaces() places {
	var p places
	others := []string{os.TempDir(), os.Getenv("XDG_DOWNLOAD_DIR")}
	if runtime.GOOS != "windows" {
		others = append(others, "/tmp", "/var/tmp")
	}
	if home, err := os.UserHomeDir(); err == nil {
		p.home = resolved(home)
		others = append(others, filepath.Join(home, "Downloads"), localDownloads(home))
	}
	for _, dir := range others {
		if filepath.IsAbs(dir) {
			p.others = append(p.others, resolved(dir))
		}
	}
	return p
}

// localDownloads returns the downloads folder of a Linux desktop, whose name
// is in the user's language.
func localDownloads(home string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	data, _ := os.ReadFile(filepath.Join(dir, "user-dirs.dirs"))
	for line := range strings.Lines(string(data)) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), "XDG_DOWNLOAD_DIR="); ok {
			return strings.Replace(strings.Trim(value, `"`), "$HOME", home, 1)
		}
	}
	return ""
}

func (p places) isCatchAll(dir string) bool {
	return dir == p.home || dir == filepath.Dir(dir) || slices.Contains(p.others, dir)
}

// resolved makes path absolute and resolves the links in as much of it as exists.
func resolved(path string) string {
	// Abs would take .. from $PWD, which may have come through a link.
	if strings.HasPrefix(filepath.Clean(path), "..") {
		path = filepath.Join(resolved("."), path)
	} else if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

// within returns path relative to dir, with slashes, if it is dir or lies in
// it. Both must be clean and absolute.
func within(dir, path string) (string, bool) {
	if path == dir {
		return ".", true
	}
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator)+separator)
	return filepath.ToSlash(rest), ok
}

// Under reports whether path is one of places or lies in one, whatever links
// lead there. Empty places are passed over.
func Under(path string, places []string) bool {
	path = resolved(path)
	return slices.ContainsFunc(places, func(place string) bool {
		_, inside := within(resolved(place), path)
		return place != "" && inside
	})
}

// Locator returns a function that turns a path as reached from the working
// directory into one relative to the root of the repository around that
// directory, or to the directory itself. Paths outside it stay as they are.
func Locator() func(path string) string {
	bases := sync.OnceValues(func() (string, string) {
		cwd := resolved(".")
		return cwd, cmp.Or(WorkTree(cwd), cwd)
	})
	return func(path string) string {
		if strings.Contains(path, "://") {
			return path
		}
		cwd, root := bases()
		absolute := filepath.Join(cwd, path)
		if filepath.IsAbs(path) {
			absolute = filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
		}
		if relative, ok := within(root, absolute); ok {
			return relative
		}
		return path
	}
}
