//go:build linux || darwin

package kernel_test

import (
	"errors"
	"os"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"
)

// newArena returns memory between two pages that fault when they are read or written.
func newArena(t *testing.T) []byte {
	guard := max(os.Getpagesize(), 1<<16) // larger than any struct that a pass takes
	all, err := syscall.Mmap(-1, 0, guard+arenaSize+guard, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := syscall.Munmap(all); err != nil {
			t.Error(err)
		}
	})
	if err := errors.Join(syscall.Mprotect(all[:guard], syscall.PROT_NONE), syscall.Mprotect(all[guard+arenaSize:], syscall.PROT_NONE)); err != nil {
		t.Fatal(err)
	}
	return all[guard : guard+arenaSize]
}

func TestGuardPagesCatchAStrayByte(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	m := newMemory(t)
	for _, offset := range []int{-1, 3} {
		m.atEnd = offset > 0
		stray := (*byte)(unsafe.Add(unsafe.Pointer(&guarded(m, []byte{1, 2, 3})[0]), offset))
		func() {
			defer func() { _ = recover() }()
			t.Errorf("read %d at offset %d of three bytes", *stray, offset)
		}()
	}
}
