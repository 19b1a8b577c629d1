//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Name returns the name of the passes in Best.
func Name() string {
	if hasAVX2 {
		return "avx2"
	}
	return "portable"
}
