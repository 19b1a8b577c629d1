//go:build linux && (amd64 || arm64)

package hashgrid_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"github.com/spatial/spatial/hashgrid"
)

func TestTooManyProxiesLeaveTheGridAsItWas(t *testing.T) {
	// Pages that cannot be read cost no memory, and show that Rebuild reads none.
	const tooMany = hashgrid.MaxProxies + 1
	pages, err := syscall.Mmap(-1, 0, tooMany*int(unsafe.Sizeof(hashgrid.Proxy{})), syscall.PROT_NONE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	g := buildGrid(t, hashgrid.Options{}, proxiesOf(unitBox, unitBox))
	err = g.Rebuild(unsafe.Slice((*hashgrid.Proxy)(unsafe.Pointer(unsafe.SliceData(pages))), tooMany))
	if err == nil || !strings.Contains(err.Error(), fmt.Sprint(hashgrid.MaxProxies)) || g.Len() != 2 {
		t.Errorf("the error is %v, and the grid has %d proxies", err, g.Len())
	}
	if err := syscall.Munmap(pages); err != nil {
		t.Error(err)
	}
	requireEqual(t, "pairs", g.AppendPairs(nil), []hashgrid.Pair{{A: 0, B: 1}})
}
