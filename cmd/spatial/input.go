package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/obj"
	"github.com/spatial/spatial/layers"
)

// input is the boxes to tick, all in one grid.
type input struct {
	name string
	// atTick returns the boxes at a tick, which last until the next call. The
	// report describes tick 0.
	atTick    func(tick int) []hashgrid.Proxy
	collapsed collapse
}

// collapse describes the faces that are too small for float32 where they lie.
type collapse struct {
	faces int
	near  geom.Vec3 // a corner of one of them
}

func (c command) open(s settings) (input, error) {
	if len(s.files) == 0 {
		scene := s.scene.Build(1)
		var proxies []hashgrid.Proxy
		return input{name: scene.Name, atTick: func(tick int) []hashgrid.Proxy {
			proxies = scene.AppendFrame(proxies[:0], scene.Frames-1-tick%scene.Frames)
			return proxies
		}}, nil
	}
	name := s.files[0]
	if name == "-" {
		return readMesh("standard input", c.stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return input{}, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > obj.MaxBytes {
		return input{}, fmt.Errorf("%s: the file is longer than the limit of %d bytes", name, obj.MaxBytes)
	}
	return readMesh(name, file)
}

// wouldOverwriteInput reports whether the picture is the file that is to be read.
// It compares files and not names, to see through links and redirection.
func (c command) wouldOverwriteInput(s settings) bool {
	picture, err := os.Stat(s.png)
	if err != nil || len(s.files) == 0 {
		return false
	}
	source, err := os.Stat(s.files[0])
	if stdin, isFile := c.stdin.(*os.File); isFile && s.files[0] == "-" {
		source, err = stdin.Stat()
	}
	return err == nil && os.SameFile(picture, source)
}

func readMesh(name string, r io.Reader) (input, error) {
	mesh, err := obj.ReadMesh(name, r)
	if err != nil {
		return input{}, err
	}
	proxies := make([]hashgrid.Proxy, mesh.Len())
	in := input{name: name, atTick: func(int) []hashgrid.Proxy { return proxies }}
	for face := range proxies {
		proxies[face] = hashgrid.Proxy{ID: uint64(face), Bounds: mesh.Box(face), Layers: layers.Of(0)}
		if mesh.Collapses(face) {
			in.collapsed.faces++
			in.collapsed.near = proxies[face].Bounds.Min
		}
	}
	return in, nil
}
