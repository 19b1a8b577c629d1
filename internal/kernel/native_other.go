//go:build !(amd64 || arm64) || purego

package kernel

// Name returns the name of the passes in Best.
func Name() string { return "portable" }
