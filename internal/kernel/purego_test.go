//go:build purego

package kernel_test

func init() { purego = true }
