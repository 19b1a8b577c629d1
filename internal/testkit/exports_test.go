package testkit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// A user cannot import an internal package, so a name from one would be a dead end in the docs.
func TestNoExportedDeclarationNamesAnInternalPackage(t *testing.T) {
	inRoot, _ := filepath.Glob("../../*.go")
	inPackages, _ := filepath.Glob("../../*/*.go")
	files := token.NewFileSet()
	for _, name := range append(inRoot, inPackages...) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		internal := map[string]bool{}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			internal[path.Base(imported)] = strings.Contains(imported, "/internal/")
		}
		ast.FileExports(file)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.BlockStmt:
				return false
			case *ast.FuncDecl:
				return n.Recv == nil || hasExportedName(n.Recv.List[0].Type)
			case *ast.SelectorExpr:
				if from, ok := n.X.(*ast.Ident); ok && internal[from.Name] {
					t.Errorf("%s names %s.%s", files.Position(n.Pos()), from.Name, n.Sel.Name)
				}
			}
			return true
		})
	}
	if files.Base() == 1 {
		t.Error("no file was read")
	}
}

// hasExportedName reports whether the type of a receiver is exported.
func hasExportedName(receiver ast.Expr) bool {
	for n := range ast.Preorder(receiver) {
		if name, ok := n.(*ast.Ident); ok {
			return name.IsExported()
		}
	}
	return false
}
