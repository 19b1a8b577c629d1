package kernel_test

import (
	"os"
	"regexp"
	"testing"
)

// The generator hands out the registers of AVX-512 once it runs short of the others,
// and such code would run on some machines and crash on the rest.
func TestGeneratedAssemblyUsesNoAVX512Register(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	wide := regexp.MustCompile(`(?m)^\t[A-Z].*\b([XY](1[6-9]|[23]\d)|Z\d+|K[0-7])\b.*|^// Requires:.*AVX512.*`)
	for _, line := range wide.FindAll(source, 10) {
		t.Errorf("this needs AVX-512: %s", line)
	}
}
