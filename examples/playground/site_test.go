package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheFolderHoldsEveryFileThatThePageNames(t *testing.T) {
	s, err := builtSite()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "new")
	for range 2 { // the second replaces the first
		if err := s.write(folder); err != nil {
			t.Fatal(err)
		}
	}
	names := []string{"index.html", programFile}
	for _, link := range regexp.MustCompile(`(?:src|href)="([^",]+)"`).FindAllSubmatch(s["index.html"], -1) {
		names = append(names, string(link[1]))
	}
	for _, name := range names {
		if content, err := os.ReadFile(filepath.Join(folder, name)); len(content) == 0 {
			t.Errorf("%s is empty or missing: %v", name, err)
		}
	}
	if len(names) != len(s) {
		t.Errorf("the page names %v, but there are %d files", names, len(s))
	}
}

func TestAnotherSiteIsNotOverwritten(t *testing.T) {
	folder := t.TempDir()
	index := filepath.Join(folder, "index.html")
	if err := os.WriteFile(index, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := site{"index.html": nil, programFile: nil}.write(folder)
	files, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(index); err == nil || string(content) != "mine" || len(files) != 1 {
		t.Errorf("error %v, the page is %q, and the folder holds %v", err, content, files)
	}
}
