// Package atomicfile replaces files whole or not at all.
package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Write is [os.WriteFile], but a crash or a full disk leaves the old file as it was, except on
// Windows. A link is followed, and a pipe or a device is written to as it is.
func Write(path string, data []byte) error {
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := maybe.WriteFile(path, data, 0o666); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
