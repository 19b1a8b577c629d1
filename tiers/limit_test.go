//go:build !race

// The race detector would touch every page of a slice that is otherwise only reserved.

package tiers_test

import (
	"fmt"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/tiers"
)

func TestTooManyProxiesChangeNothing(t *testing.T) {
	if testing.Short() || bits.UintSize < 64 || runtime.GOARCH == "wasm" {
		t.Skip("reserves gigabytes of address space")
	}
	m := tiers.New(tiers.Options{Periods: []int{1}})
	must(t, m.Rebuild([]hashgrid.Proxy{{}, {ID: 1}}))
	err := m.Rebuild(make([]hashgrid.Proxy, hashgrid.MaxProxies+1))
	if err == nil || !strings.Contains(err.Error(), fmt.Sprint(hashgrid.MaxProxies)) {
		t.Errorf("got error %v", err)
	}
	if due := m.AppendDue(nil, 0); !slices.Equal(due, []int32{1}) {
		t.Errorf("%v are due, want [1]", due)
	}
}
