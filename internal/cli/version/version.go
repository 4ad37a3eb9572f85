// Package version names the build.
package version

import "runtime/debug"

// version is set by the linker in release builds.
var version string

// String names this build.
func String() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
