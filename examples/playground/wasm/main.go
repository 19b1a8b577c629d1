//go:build js && wasm

// Wasm is the playground's program in the browser. It gives the page a global
// object, playground, through which page.js calls the package sandbox.
package main

import (
	"bytes"
	"encoding/json"
	"syscall/js"

	"github.com/spatial/spatial/examples/playground/sandbox"
)

var box sandbox.Sandbox

func main() {
	js.Global().Set("playground", map[string]any{
		"update":       js.FuncOf(update),
		"load":         js.FuncOf(load),
		"maxFileBytes": sandbox.MaxFileBytes,
	})
	select {} // the functions work only while the program runs
}

// update takes a sandbox.Input as JSON. It returns {report, shapes}, where the
// report is JSON too, or {error}.
func update(_ js.Value, args []js.Value) any {
	var in sandbox.Input
	if err := json.Unmarshal([]byte(args[0].String()), &in); err != nil {
		return failure(err)
	}
	report, shapes, err := box.Update(in)
	if err != nil {
		return failure(err)
	}
	text, err := json.Marshal(report)
	if err != nil {
		return failure(err)
	}
	array := js.Global().Get("Uint8Array").New(len(shapes))
	js.CopyBytesToJS(array, shapes)
	return map[string]any{"report": string(text), "shapes": array}
}

// load takes a file's name, its size, and its bytes unless it has too many. It
// returns {} or {error}.
func load(_ js.Value, args []js.Value) any {
	content := make([]byte, args[2].Length())
	js.CopyBytesToGo(content, args[2])
	if err := box.Load(args[0].String(), int64(args[1].Float()), bytes.NewReader(content)); err != nil {
		return failure(err)
	}
	return map[string]any{}
}

func failure(err error) map[string]any { return map[string]any{"error": err.Error()} }
