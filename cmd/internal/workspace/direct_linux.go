package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openBeneath opens a name in one system call, where os.Root takes two for each
// folder on the way and more to set up polling. The kernel keeps the path inside
// the folder. It fails on any link, and on kernels before 5.6.
func (f *folderFS) openBeneath(name string, flags uint64) (fd int, err error) {
	top, err := f.top()
	if err != nil {
		return -1, errors.ErrUnsupported
	}
	how := unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS}
	return unix.Openat2(int(top.Fd()), name, &how)
}

// openDirect returns nil on any failure.
func (f *folderFS) openDirect(name string) fs.File {
	fd, err := f.openBeneath(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY)
	if err != nil {
		return nil
	}
	return &directFile{f, name, fd}
}

// surelyLacks reports whether one system call shows that nothing has that name.
func (f *folderFS) surelyLacks(name string) bool {
	fd, err := f.openBeneath(name, unix.O_PATH)
	if err == nil {
		unix.Close(fd)
	}
	return errors.Is(err, unix.ENOENT)
}

func (f *folderFS) top() (folder *os.File, err error) {
	if f.opened == nil {
		f.opened, err = f.root.Open(".")
	}
	return f.opened, err
}

type directFile struct {
	folder *folderFS
	name   string
	fd     int
}

func (d *directFile) Stat() (fs.FileInfo, error) { return d.folder.Stat(d.name) }

func (d *directFile) Read(p []byte) (int, error) {
	for {
		switch n, err := unix.Read(d.fd, p); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, &fs.PathError{Op: "read", Path: d.name, Err: err}
		case n == 0 && len(p) > 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (d *directFile) Close() error {
	fd := d.fd
	d.fd = -1 // the number may go to another file
	return unix.Close(fd)
}
