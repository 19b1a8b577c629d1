//go:build !race

// The race detector would touch every page of a slice that is otherwise only reserved.

package chunkmap_test

import (
	"fmt"
	"math/bits"
	"runtime"
	"strings"
	"testing"

	"github.com/spatial/spatial/hashgrid"
)

func TestTooManyProxiesLeaveTheMapAsItWas(t *testing.T) {
	if testing.Short() || bits.UintSize < 64 || runtime.GOARCH == "wasm" {
		t.Skip("reserves gigabytes of address space")
	}
	proxies, limit := lattice(4, 1, 1), hashgrid.MaxProxies
	m := mustMap(t, proxies, 2)
	if err := m.Rebuild(make([]hashgrid.Proxy, limit+1), 1); err == nil || !strings.Contains(err.Error(), fmt.Sprint(limit)) {
		t.Errorf("got error %v", err)
	}
	runtime.GC()
	checkPartition(t, m, proxies, 2)
}
