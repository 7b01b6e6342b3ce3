//go:build !linux

package workspace

import "io/fs"

func (*folderFS) openDirect(string) fs.File { return nil }

func (*folderFS) surelyLacks(string) bool { return false }
