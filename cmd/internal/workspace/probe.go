package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// A probe is a folder in which many names are looked for that are seldom there.
// It asks the system once for each, and not for what lies in a missing folder.
// Files are still opened only inside the folder.
type probe struct {
	*folderFS
	dir     string
	missing map[string]bool
}

func openProbe(dir string) (*probe, error) {
	folder, err := openFolder(dir)
	return &probe{folder, dir, map[string]bool{".": false}}, err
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
