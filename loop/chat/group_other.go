//go:build !unix

package chat

import "os/exec"

// inOwnGroup does nothing here: cancelling cmd ends only the program itself.
func inOwnGroup(*exec.Cmd) {}
