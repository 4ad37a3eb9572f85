package daemon

import (
	"io/fs"
	"net"

	"golang.org/x/sys/windows"
)

const errNobodyListens = windows.WSAECONNREFUSED

// On Windows a socket takes the access list of its folder, and both of the default
// folders are in the user's own profile.

func listenPrivately(path string) (*net.UnixListener, error) {
	return net.ListenUnix("unix", &net.UnixAddr{Name: path})
}

func private(fs.FileInfo) bool { return true }
