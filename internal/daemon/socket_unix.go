//go:build unix

package daemon

import (
	"io/fs"
	"net"
	"os"
	"syscall"
)

const errNobodyListens = syscall.ECONNREFUSED

// listenPrivately makes a socket that is owner-only from the instant it exists.
// The mask is the whole process's, so nothing else may be creating files just then.
func listenPrivately(path string) (*net.UnixListener, error) {
	defer syscall.Umask(syscall.Umask(0o177))
	return net.ListenUnix("unix", &net.UnixAddr{Name: path})
}

func private(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o077 == 0
}
