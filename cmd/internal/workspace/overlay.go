package workspace

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// An Overlay holds the texts of unsaved buffers, by their paths within a
// skill, with slashes. Neither the file nor its folder need exist on disk. A
// path may climb out of the skill.
type Overlay map[string]string

// split returns the buffers of the skill at a path in a tree, and those of the tree.
func (o Overlay) split(at string) (inside, all Overlay) {
	inside, all = Overlay{}, Overlay{}
	for name, text := range o {
		if !strings.HasPrefix(name, "../") {
			inside[name] = text
		}
		if name = path.Join(at, name); !strings.HasPrefix(name, "../") {
			all[name] = text
		}
	}
	return inside, all
}

// overlayFS shows an Overlay in front of a folder. A buffer has a zero time,
// so the analyzer always compares its text.
type overlayFS struct {
	disk    fs.ReadLinkFS
	buffers Overlay
}

func (o overlayFS) Open(name string) (fs.File, error) {
	if info, ok := o.buffer(name); ok {
		return bufferFile{strings.NewReader(o.buffers[name]), info}, nil
	}
	return o.disk.Open(name)
}

func (o overlayFS) ReadLink(name string) (string, error) { return o.disk.ReadLink(name) }

func (o overlayFS) Stat(name string) (fs.FileInfo, error) {
	if info, ok := o.buffer(name); ok {
		return info, nil
	}
	return fs.Stat(o.disk, name)
}

func (o overlayFS) Lstat(name string) (fs.FileInfo, error) {
	if info, ok := o.buffer(name); ok {
		return info, nil
	}
	return o.disk.Lstat(name)
}

func (o overlayFS) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.disk, dir)
	prefix := strings.TrimPrefix(dir+"/", "./")
	for name := range o.buffers {
		rest, inside := strings.CutPrefix(name, prefix)
		if !inside {
			continue
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		child, _, deeper := strings.Cut(rest, "/")
		at, listed := slices.BinarySearchFunc(entries, child, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		info, shown := bufferInfo{name: child, mode: fs.ModeDir | 0o755}, !listed
		if !deeper {
			info, shown = o.buffer(name)
		}
		switch {
		case shown && listed:
			entries[at] = fs.FileInfoToDirEntry(info)
		case shown:
			entries = slices.Insert(entries, at, fs.FileInfoToDirEntry(info))
		}
	}
	return entries, err
}

// buffer describes the buffer at name. It takes its mode from the disk, and
// hides nothing but a regular file: a link stays a link while it is open.
func (o overlayFS) buffer(name string) (bufferInfo, bool) {
	text, ok := o.buffers[name]
	if !ok {
		return bufferInfo{}, false
	}
	info := bufferInfo{name: path.Base(name), size: int64(len(text)), mode: 0o644}
	if saved, err := o.disk.Lstat(name); err == nil {
		info.mode = saved.Mode()
	}
	return info, info.mode.IsRegular()
}

type bufferFile struct {
	*strings.Reader
	info bufferInfo
}

func (f bufferFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f bufferFile) Close() error               { return nil }

type bufferInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i bufferInfo) Name() string       { return i.name }
func (i bufferInfo) Size() int64        { return i.size }
func (i bufferInfo) Mode() fs.FileMode  { return i.mode }
func (i bufferInfo) ModTime() time.Time { return time.Time{} }
func (i bufferInfo) IsDir() bool        { return i.mode.IsDir() }
func (i bufferInfo) Sys() any           { return nil }
