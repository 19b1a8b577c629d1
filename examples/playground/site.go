package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"
)

//go:embed web
var web embed.FS

const (
	programPackage = "github.com/spatial/spatial/examples/playground/wasm"
	programFile    = "playground.wasm"
	loaderFile     = "wasm_exec.js"
)

// site is the content of each of the playground's files, by name.
type site map[string][]byte

// buildSite runs the Go toolchain, so it must be called inside the examples module.
func buildSite() (site, error) {
	scratch, err := os.MkdirTemp("", "playground")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, programFile)
	if _, err := goForWasm("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", program, programPackage); err != nil {
		return nil, err
	}
	// The loader must come from the same version of Go as the program.
	root, err := goForWasm("env", "GOROOT")
	if err != nil {
		return nil, err
	}

	s := site{}
	for _, file := range []string{program, filepath.Join(root, "lib", "wasm", loaderFile)} {
		if s[filepath.Base(file)], err = os.ReadFile(file); err != nil {
			return nil, err
		}
	}
	entries, err := web.ReadDir("web")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if s[entry.Name()], err = web.ReadFile(path.Join("web", entry.Name())); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// goForWasm runs the go command with wasm as its target, and returns its output.
func goForWasm(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w (from the root of the repository, run: go run -C examples ./playground)", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (s site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, ok := s[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// A browser gives a finer clock to a page that these two isolate. It works without them.
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// write replaces an earlier playground in folder, but never the files of another site.
func (s site) write(folder string) error {
	if !exists(filepath.Join(folder, programFile)) {
		for name := range s {
			if file := filepath.Join(folder, name); exists(file) {
				return fmt.Errorf("%s is not from an earlier playground, and would be lost: choose another folder", file)
			}
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, content := range s {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
