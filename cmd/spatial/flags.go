package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/obj"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

const defaultScene = "uniform-100k"

// bytesPerFace is about the most memory that the process holds for each face of
// a large mesh, counting the file's vertices, the grid, the scratch of Optimize
// and the garbage.
const bytesPerFace = 300

// settings is what the command line asks for.
type settings struct {
	files   []string // at most one
	scene   scenes.Recipe
	options hashgrid.Options
	json    bool
	png     string
}

func (s *settings) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("spatial", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("scene", "run the built-in scene of this `name` (default "+defaultScene+")", func(name string) error {
		var known bool
		s.scene, known = scenes.Named(name)
		if !known {
			return errors.New("the scenes are" + sceneList())
		}
		return nil
	})
	flags.Func("cell", "the `size` of the finest cells (default 0, which chooses it)", func(text string) error {
		size, err := strconv.ParseFloat(text, 64)
		if err != nil || size != 0 && !(size >= math.SmallestNonzeroFloat32 && size <= math.MaxFloat32) {
			return errors.New("want 0, or a positive and finite 32-bit number")
		}
		s.options.CellSize = float32(size)
		return nil
	})
	flags.Func("workers", "use up to `n` goroutines (default 1)", func(text string) (err error) {
		if s.options.Workers, err = strconv.Atoi(text); err != nil || s.options.Workers < 0 {
			return errors.New("want a whole number, 0 or more")
		}
		return nil
	})
	flags.BoolVar(&s.json, "json", false, "print the report as one JSON object")
	flags.Func("png", "draw the scene and how full its cells are into this `file.png`", func(path string) error {
		// A forgotten name would otherwise make a picture of the next argument,
		// which is often the user's level.
		if !strings.EqualFold(filepath.Ext(path), ".png") {
			return errors.New("want a name for the picture that ends in .png")
		}
		s.png = path
		return nil
	})
	return flags
}

// parseArgs takes flags before the file and after it.
func parseArgs(args []string) (settings, error) {
	var s settings
	for flags := s.flags(); len(args) > 0; {
		if err := flags.Parse(args); err != nil {
			return s, err
		}
		args = flags.Args()
		if len(args) > 0 {
			s.files = append(s.files, args[0])
			args = args[1:]
		}
	}
	switch {
	case len(s.files) > 1:
		return s, fmt.Errorf("want one file, but got %q", s.files)
	case len(s.files) == 1 && s.scene.Name != "":
		return s, errors.New("give a file or -scene, but not both")
	case s.scene.Name == "":
		s.scene, _ = scenes.Named(defaultScene)
	}
	return s, nil
}

func printUsage(w io.Writer) {
	fmt.Fprint(w, `usage: spatial [flags] [FILE.obj]

Shows how a scene behaves in the grid. Each face of the file is one box, and "-"
reads standard input. With no file, it runs a built-in scene.

`)
	flags := new(settings).flags()
	flags.SetOutput(w)
	flags.PrintDefaults()
	fmt.Fprintf(w, "\nScenes:%s\n\nA file may have %s vertices and as many faces, in %d GiB and %s\nlines of up to %d MiB. A run takes about %d bytes of memory a face, or %d GB at\nthe limit. Pairs are counted up to %s.\n",
		sceneList(), grouped(obj.MaxElements), obj.MaxBytes>>30, grouped(obj.MaxLines), obj.MaxLineBytes>>20,
		bytesPerFace, int64(bytesPerFace)*obj.MaxElements/1e9, grouped(mostCounted))
}

func sceneList() string {
	list := ""
	for row := range slices.Chunk(slices.Concat(scenes.Standard(), scenes.Surfaces(), scenes.Awkward(), scenes.Masked()), 4) {
		list += "\n "
		for _, r := range row {
			list += " " + r.Name
		}
	}
	return list
}
