// Spatial shows how a scene behaves in the grid, before you write any code: its
// pairs, the times of a tick and of queries, its cells and its memory, and why it
// is slow if it is.
//
//	spatial [flags] [FILE.obj]
//
// It makes one box for each face of the file, and "-" reads standard input. With
// no file it runs a built-in scene. "spatial -h" lists the flags and the limits.
// It exits with 1 on bad input, and with 2 on bad usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"time"
)

func main() {
	os.Exit(command{os.Stdin, os.Stdout, os.Stderr, time.Second}.run(os.Args[1:]))
}

// command is what a run takes from its surroundings.
type command struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	timeFor        time.Duration // about how long to repeat the ticks
}

// run returns the exit status.
func (c command) run(args []string) int {
	s, err := parseArgs(args)
	if err == nil && c.wouldOverwriteInput(s) {
		err = fmt.Errorf("the picture %s would replace the input file: give it another name", s.png)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		printUsage(c.stdout)
		return 0
	case err != nil:
		fmt.Fprintf(c.stderr, "spatial: %v\nRun \"spatial -h\" for usage.\n", err)
		return 2
	}
	if err := c.show(s); err != nil {
		fmt.Fprintln(c.stderr, "spatial:", err)
		return 1
	}
	return 0
}

func (c command) show(s settings) error {
	in, err := c.open(s)
	if err != nil {
		return err
	}
	r, grid, err := measure(in, s.options, c.timeFor)
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	write := r.writeText
	if s.json {
		write = r.writeJSON
	}
	if err := write(c.stdout); err != nil || s.png == "" {
		return err
	}
	return savePicture(s.png, r, grid)
}
