//go:build !linux && !darwin

package kernel_test

import "testing"

// newArena has no guard pages here, so the twins are only compared. The spare
// capacity lets an empty slice point to its end.
func newArena(*testing.T) []byte { return make([]byte, arenaSize, arenaSize+8) }
