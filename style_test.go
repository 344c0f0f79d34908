package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An if may declare what it tests, or assign an error that it tests.
// Any other statement gets a line of its own. No linter checks this.
func TestConditionsHideNoAssignments(t *testing.T) {
	files := token.NewFileSet()
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if statement, ok := node.(*ast.IfStmt); ok && statement.Init != nil && !feedsCondition(statement) {
				t.Errorf("%s: put this statement on a line of its own", files.Position(statement.Init.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func feedsCondition(statement *ast.IfStmt) bool {
	assignment, ok := statement.Init.(*ast.AssignStmt)
	if !ok {
		return false
	}
	var tested []string
	for node := range ast.Preorder(statement.Cond) {
		if expression, ok := node.(ast.Expr); ok {
			tested = append(tested, types.ExprString(expression))
		}
	}
	return slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool {
		name := types.ExprString(target)
		outcome := name == "ok" || strings.HasSuffix(strings.ToLower(name), "err")
		return slices.Contains(tested, name) && (assignment.Tok == token.DEFINE || outcome)
	})
}
