package spatial_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^[ \t]*```(\\w*)\n(.*?)^[ \t]*```$")
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]+)`)
	headingText  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN_ -]`)
	indentation  = regexp.MustCompile(`(?m)^[ \t]+`)
	printComment = regexp.MustCompile(`(?m)fmt\.Print.*\) +// (.*)$`)
)

// A Go block is a whole program, which is run, or is quoted from an Example or
// from a program in examples, which the other tests run.
func TestCodeInTheDocsWorks(t *testing.T) {
	var quotable strings.Builder
	for _, name := range checkoutFiles(t, ".go") {
		if strings.HasPrefix(name, "examples/") || strings.HasSuffix(name, "example_test.go") {
			quotable.WriteString(unindented(readText(t, name)))
		}
	}
	for _, page := range checkoutFiles(t, ".md") {
		for _, block := range fencedBlock.FindAllStringSubmatch(readText(t, page), -1) {
			switch language, code := block[1], unindented(block[2]); {
			case language != "go":
			case strings.Contains(code, "\npackage main\n"):
				t.Run(page, func(t *testing.T) { runProgram(t, code) })
			case !strings.Contains(quotable.String(), code):
				t.Errorf("%s: no Example or example program has these lines:\n%s", page, block[2])
			}
		}
	}
}

// runProgram checks that code succeeds, and that it prints the comment that
// follows each call to print, as a line.
func runProgram(t *testing.T, code string) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	file := filepath.Join(t.TempDir(), "main.go")
	must(t, os.WriteFile(file, []byte(code), 0o600))
	out, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, comment := range printComment.FindAllStringSubmatch(code, -1) {
		if !slices.Contains(strings.Split(string(out), "\n"), comment[1]) {
			t.Errorf("a comment says that it prints %q, but it prints:\n%s", comment[1], out)
		}
	}
}

func TestLinksInTheDocsResolve(t *testing.T) {
	for _, page := range checkoutFiles(t, ".md") {
		for _, link := range linkTarget.FindAllStringSubmatch(inlineCode.ReplaceAllString(proseOf(t, page), ""), -1) {
			if strings.Contains(link[1], ":") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if anchor != "" && path.Ext(target) == ".md" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to %s, but there is no such heading", page, link[1])
			}
		}
	}
}

// anchorsOf names the headings of a page as GitHub does.
func anchorsOf(t *testing.T, page string) []string {
	return mapped(headingText.FindAllStringSubmatch(proseOf(t, page), -1), func(heading []string) string {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
	})
}

// checkoutFiles lists the files that have an extension, outside hidden folders.
func checkoutFiles(t *testing.T, extension string) (names []string) {
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm cannot start the compiler, and may have no files")
	}
	if _, err := os.Stat("examples"); err != nil {
		t.Skip("a module zip leaves the examples out")
	}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && entry.Name()[0] == '.':
			return fs.SkipDir
		case path.Ext(name) == extension:
			names = append(names, name)
		}
		return nil
	}))
	return names
}

func proseOf(t *testing.T, page string) string {
	return fencedBlock.ReplaceAllString(readText(t, page), "")
}

func readText(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// unindented starts with a line break, so that it matches only whole lines.
func unindented(text string) string { return "\n" + indentation.ReplaceAllString(text, "") }
