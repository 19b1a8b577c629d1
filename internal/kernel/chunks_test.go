package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestLocateChunksEqualsItsTwin(t *testing.T) {
	checkTwins(t, func(r gen.Rand, n int) trial {
		s, proxies := drawProxies(r, n)
		size := gen.Pick(r, s.Unit, 3*s.Unit, s.Unit*0x1p-29, 1e-45, 3e38)
		return func(k passes, m *memory) []uint32 {
			x, y, z := output[int32](m, n), output[int32](m, n), output[int32](m, n)
			k.LocateChunks(x, y, z, guarded(m, proxies), size)
			return bitsOf(slices.Concat(x, y, z)...)
		}
	}, inParts)
}
