//go:build !cgo

package store

import "errors"

const driverName = ""

func errNoDriver() error {
	return errors.New("this mem was built without cgo, which its SQLite index needs: " +
		"install a C compiler and build it again with CGO_ENABLED=1")
}

func isCorrupt(error) bool { return false }

func cannotJoin(error) bool { return false }
