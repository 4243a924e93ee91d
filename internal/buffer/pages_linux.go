package buffer

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHugePages asks for huge pages behind large memory that has not been touched yet. With small ones, the first
// touch can take longer than all the work on a matrix.
func adviseHugePages(memory []byte) {
	const leastBytes = 4 << 20
	if len(memory) < leastBytes {
		return
	}
	skip := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(memory[skip:], unix.MADV_HUGEPAGE) // A kernel that refuses gives small pages.
}
