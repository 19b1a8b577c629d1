//go:build linux || darwin

package kernel_test

import (
	"reflect"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
)

// stackOfFault calls a pass of Best with slices of the given length that begin in a guard
// page, and returns the stack at the moment it reads one. That shows which code ran. Its
// first integer is number. Its pointers lead to zeros, or with badPointers to the guard page too.
func stackOfFault(m *memory, pass string, length, number int, badPointers bool) (stack string) {
	m.used, m.atEnd = 0, true
	guardPage := unsafe.Add(unsafe.Pointer(guardedOne(m, uint64(0))), 8)

	method := reflect.ValueOf(kernel.Best).MethodByName(pass)
	var arguments []reflect.Value
	for i := range method.Type().NumIn() {
		typ := method.Type().In(i)
		argument := reflect.Zero(typ)
		switch {
		case typ.Kind() == reflect.Slice:
			argument = reflect.SliceAt(typ.Elem(), guardPage, length)
		case typ == reflect.TypeFor[*geom.Frustum]():
			// A pass may skip the planes that do not cut its box of zeros.
			f, _ := geom.NewFrustum(geom.Plane{Normal: geom.V(1, 1, 1), D: -1})
			argument = reflect.ValueOf(&f)
		case typ.Kind() == reflect.Uint32: // a set, which must not be empty
			argument = reflect.ValueOf(1).Convert(typ)
		case typ.Kind() == reflect.Pointer && badPointers:
			argument = reflect.NewAt(typ.Elem(), guardPage)
		case typ.Kind() == reflect.Pointer:
			zeros := guarded(m, make([]byte, typ.Elem().Size()))
			argument = reflect.NewAt(typ.Elem(), unsafe.Pointer(&zeros[0]))
		case typ.Kind() == reflect.Int:
			// The ends of a range are as far apart as the slices are long.
			argument = reflect.ValueOf(number).Convert(typ)
			number += length
		}
		arguments = append(arguments, argument)
	}

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			stack = string(debug.Stack())
		}
	}()
	method.Call(arguments)
	return ""
}

func inAssembly(stack string) bool {
	return strings.Contains(stack, "avx2_amd64.s") || strings.Contains(stack, "_arm64.s") && strings.Contains(stack, "NEON(")
}

func TestEveryVectorPassRunsItsAssembly(t *testing.T) {
	m := newMemory(t)
	for _, listed := range kernel.VectorPasses {
		for pass := range listed {
			_, want := kernel.VectorPasses[kernel.Name()][pass]
			stacks := stackOfFault(m, pass, kernel.Padding, 8, false) + stackOfFault(m, pass, kernel.Padding, 8, true)
			if got := inAssembly(stacks); got != want {
				t.Errorf("with the %s kernel, %s ran assembly: %t\n%s", kernel.Name(), pass, got, stacks)
			}
		}
	}
}

func TestALargeCallReachesAssemblyOnlyInParts(t *testing.T) {
	m := newMemory(t)
	for pass, sized := range kernel.VectorPasses[kernel.Name()] {
		if !sized {
			continue
		}
		// A part is a second call of the same method.
		stack := stackOfFault(m, pass, kernel.MaxElements+1, 1, false)
		if inAssembly(stack) && strings.Count(stack, "kernel.native."+pass+"(") < 2 {
			t.Errorf("%s gave all of a large call to the assembly:\n%s", pass, stack)
		}
	}
}
