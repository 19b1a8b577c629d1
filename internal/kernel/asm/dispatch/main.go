// Dispatch writes the Go side of the vector passes into the folder that it is given:
// the declaration of each assembly function, and the method of kernel.Best that
// chooses between it and the portable pass. It takes the passes from the list in
// passes.go, and their signatures from the methods of kernel.Portable.
//
// The vector form of Name is called nameAVX2 or nameNEON. If the package defines that
// function itself, as Go code around some assembly, it is not declared again.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

// A target is an instruction set.
type target struct {
	form   form
	arch   string
	suffix string // of its functions
	lacks  string // the condition under which this CPU cannot run them, if there is one
}

var targets = []target{
	{form: avx2, arch: "amd64", suffix: "AVX2", lacks: "!hasAVX2"},
	{form: neon, arch: "arm64", suffix: "NEON"},
}

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	s, err := readSource(folder)
	if err != nil {
		return err
	}
	for _, p := range passes {
		if err := p.check(s); err != nil {
			return fmt.Errorf("pass %s: %w", p.name, err)
		}
	}
	for _, t := range targets {
		w := writer{source: s, target: t}
		for _, p := range passes {
			if p.forms&t.form != 0 {
				w.pass(p)
			}
		}
		if err := s.write("dispatch_"+t.arch+".go", "//go:build !purego", w.String()); err != nil {
			return err
		}
	}

	return s.write("dispatch_test.go", "", forTests(s))
}

// forTests returns what lets a test reach every pass without naming it.
func forTests(s *source) string {
	w := writer{source: s}
	w.line("// Passes is Portable or Best.\ntype Passes interface {")
	for _, name := range slices.Sorted(maps.Keys(s.methods)) {
		w.line("%s%s", name, s.methods[name])
	}
	w.line("}")

	w.line("\n// VectorPasses has the passes of each instruction set, and whether each is limited by its size.")
	w.line("var VectorPasses = map[string]map[string]bool{")
	for _, t := range targets {
		w.line("%q: {", strings.ToLower(t.suffix))
		for _, p := range passes {
			if p.forms&t.form != 0 {
				w.line("%q: %t,", p.name, p.size != "")
			}
		}
		w.line("},")
	}
	w.line("}")
	return w.String()
}

func (p pass) check(s *source) error {
	method, ok := s.methods[p.name]
	bounds := slices.DeleteFunc([]bool{p.fixed, p.size != "", p.resumes != ""}, func(set bool) bool { return !set })
	switch {
	case !ok:
		return errors.New("kernel.Portable has no such method")
	case len(bounds) != 1:
		return errors.New("set exactly one of fixed, size and resumes")
	case p.eights && p.part == "":
		return errors.New("eights needs part")
	case p.part != "" && (p.size == "" || len(method.results) > 1):
		return errors.New("part needs size, and at most one result")
	case slices.ContainsFunc(method.results, func(v variable) bool { return v.name == "" }):
		return errors.New("name its results, so that the assembly can refer to them")
	}
	return nil
}

// A writer collects the text of one file.
type writer struct {
	strings.Builder
	*source
	target
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// pass writes the method of Best for p, and declares its assembly.
func (w *writer) pass(p pass) {
	method := w.methods[p.name]
	vector := strings.ToLower(p.name[:1]) + p.name[1:] + w.suffix
	most := cmp.Or(p.most, "MaxElements")

	// The scheduler gets its chance at the stack check that begins a Go function. Assembly
	// has none, so a loop needs a real call of this method between two calls of it.
	if !p.fixed {
		w.line("//go:noinline")
	}
	w.line("func (best native) %s%s {", p.name, method)
	w.fallBack(p, most)
	if p.part != "" {
		w.line("if size := %s; size > %s {", p.size, most)
		w.line("for i := 0; i < size; i += %s {", most)
		w.line("j := min(i+%s, size)", most)
		w.addUp(method, "best."+p.name, p.part)
		w.line("}\nreturn %s\n}", count(method))
	}
	if p.eights && w.form == avx2 {
		w.line("size := %s", p.size)
		w.line("i, j := 0, size&^7")
		w.addUp(method, vector, p.part)
		w.line("if j < size {\ni, j = j, size")
		w.addUp(method, "best.Portable."+p.name, p.part)
		w.line("}")
		if count(method) != "" {
			w.line("return %s", count(method))
		}
	} else {
		w.callVector(method, vector, cmp.Or(p.resumes, method.arguments()))
	}
	w.line("}\n")

	if !w.functions[vector] {
		w.line("//go:noescape\nfunc %s%s\n", vector, signature{w.plain(method.params), w.plain(method.results)})
	}
}

// fallBack writes the branch that leaves a call to the portable pass.
func (w *writer) fallBack(p pass, most string) {
	var reasons []string
	if w.lacks != "" {
		reasons = append(reasons, w.lacks)
	}
	if p.least != "" {
		reasons = append(reasons, p.size+" < "+p.least)
	}
	if p.size != "" && p.part == "" {
		reasons = append(reasons, p.size+" > "+most)
	}
	if reasons == nil {
		return
	}
	method := w.methods[p.name]
	w.line("if %s {", strings.Join(reasons, " || "))
	if method.results == nil {
		w.line("best.Portable.%s(%s)\nreturn", p.name, method.arguments())
	} else {
		w.line("return best.Portable.%s(%s)", p.name, method.arguments())
	}
	w.line("}")
}

// count returns the name of a method's one result, or "" if it has none.
func count(method signature) string {
	if method.results == nil {
		return ""
	}
	return method.results[0].name
}

// addUp writes a call for one part, and adds what it returns to the method's result.
func (w *writer) addUp(method signature, function, arguments string) {
	if total := count(method); total != "" {
		function = total + " += " + function
	}
	w.line("%s(%s)", function, arguments)
}

// callVector writes the call that ends a method, with conversions of its named numbers.
func (w *writer) callVector(method signature, function, arguments string) {
	list := strings.Split(arguments, ", ")
	for _, v := range method.params {
		if i := slices.Index(list, v.name); i >= 0 && w.scalars[v.typ] != "" {
			list[i] = fmt.Sprintf("%s(%s)", w.scalars[v.typ], v.name)
		}
	}
	call := fmt.Sprintf("%s(%s)", function, strings.Join(list, ", "))
	switch {
	case method.results == nil:
		w.line("%s", call)
	case w.scalars[method.results[0].typ] != "":
		w.line("return %s(%s)", method.results[0].typ, call)
	default:
		w.line("return %s", call)
	}
}

// plain replaces named numbers with their built-in types, which are all that avo can load.
func (w *writer) plain(list []variable) (plain []variable) {
	for _, v := range list {
		plain = append(plain, variable{v.name, cmp.Or(w.scalars[v.typ], v.typ)})
	}
	return plain
}
