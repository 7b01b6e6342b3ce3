package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// A probe is a folder in which many names are looked for that are seldom there.
// It asks the system once for each, and not for what lies in a missing folder.
// Files are still opened only inside the folder.
type probe struct {
	*folderFS
	dir     string
	missing map[string]bool

	listings *sync.Map // by dir and name; nil if they may change
}

func openProbe(dir string) (*probe, error) {
	folder, err := openFolder(dir)
	return &probe{folderFS: folder, dir: dir, missing: map[string]bool{".": false}}, err
}

// ReadDir lists a folder once for all the skills of a run that search the tree around them.
func (p *probe) ReadDir(name string) ([]fs.DirEntry, error) {
	if p.listings == nil {
		return p.folderFS.ReadDir(name)
	}
	key := [2]string{p.dir, name}
	if entries, listed := p.listings.Load(key); listed {
		return slices.Clone(entries.([]fs.DirEntry)), nil
	}
	entries, err := p.folderFS.ReadDir(name)
	if err == nil {
		p.listings.Store(key, slices.Clone(entries))
	}
	return entries, err
}

// Stat does not use lacks, since its callers tell a missing file from one that cannot be reached.
func (p *probe) Stat(name string) (fs.FileInfo, error) {
	if p.surelyLacks(name) {
		return nil, fs.ErrNotExist
	}
	return p.folderFS.Stat(name)
}

func (p *probe) Lstat(name string) (fs.FileInfo, error) {
	if p.lacks(name) {
		return nil, fs.ErrNotExist
	}
	return p.folderFS.Lstat(name)
}

func (p *probe) lacks(name string) bool {
	missing, known := p.missing[name]
	if !known {
		if missing = p.lacks(path.Dir(name)); !missing {
			_, err := os.Lstat(filepath.Join(p.dir, name))
			missing = err != nil
		}
		p.missing[name] = missing
	}
	return missing
}
