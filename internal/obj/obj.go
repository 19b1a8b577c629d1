// Package obj reads the faces of a Wavefront OBJ file, with [ReadMesh]. It serves
// the command, the examples and the benchmarks; the library does not import it.
package obj

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spatial/spatial/geom"
)

// The most that a file may hold.
const (
	MaxBytes     int64 = 1 << 31
	MaxLineBytes       = 1 << 24
	MaxLines           = 1 << 27
	MaxElements        = 1 << 24 // vertices, and faces
)

type limits struct {
	bytes                      int64
	lineBytes, lines, elements int
}

// ReadMesh returns the faces of a file, in order. It reads the statements "v"
// and "f" and passes over the rest. The text is UTF-8 or any other superset of
// ASCII, or UTF-16 with a byte-order mark.
//
// An error starts with name, and gives the line, or the format if the file is in
// another one. A file with no faces is an error.
func ReadMesh(name string, r io.Reader) (*Mesh, error) {
	return read(name, r, limits{MaxBytes, MaxLineBytes, MaxLines, MaxElements})
}

// Read is [ReadMesh] for a caller that needs only the box around each face.
func Read(name string, r io.Reader) ([]geom.AABB, error) {
	mesh, err := ReadMesh(name, r)
	if err != nil {
		return nil, err
	}
	boxes := make([]geom.AABB, mesh.Len())
	for face := range boxes {
		boxes[face] = mesh.Box(face)
	}
	return boxes, nil
}

func read(name string, r io.Reader, most limits) (*Mesh, error) {
	p := parser{most: most.elements}
	err := p.readAll(r, most)
	if err == nil {
		return &p.Mesh, nil
	}
	if format, ok := otherFormat(name, p.opening); ok && len(p.vertices) == 0 {
		return nil, fmt.Errorf("%s: the file is in %s format, and only OBJ is read: export it as OBJ (Wavefront), for example from Blender", name, format)
	}
	return nil, fmt.Errorf("%s: line %d: %w", name, max(p.line, 1), err)
}

func (p *parser) readAll(r io.Reader, most limits) error {
	source := &io.LimitedReader{R: r, N: most.bytes + 1}
	text := transform.NewReader(source, unicode.BOMOverride(transform.Nop))
	lines := bufio.NewScanner(&nulSqueezer{source: text})
	lines.Buffer(nil, most.lineBytes+len("\r\n"))
	lines.Split(splitLines())
	for lines.Scan() && lines.Err() == nil && source.N > 0 {
		p.line++
		if p.line == 1 {
			p.opening = fmt.Sprintf("%.*s", signatureBytes, lines.Bytes())
		}
		if p.line > most.lines {
			return fmt.Errorf("the file is longer than the limit of %d lines", most.lines)
		}
		if err := p.readLine(lines.Bytes()); err != nil {
			return err
		}
	}
	err := lines.Err()
	switch {
	case source.N == 0:
		err = fmt.Errorf("the file is longer than the limit of %d bytes", most.bytes)
	case errors.Is(err, bufio.ErrTooLong):
		err = fmt.Errorf("the line is longer than the limit of %d bytes", most.lineBytes)
	case err == nil:
		return p.finish()
	}
	p.line++
	return err
}

// nulSqueezer shortens each run of NULs to one. Some programs pad a file with
// them, and no amount of that padding should count as too long a line.
type nulSqueezer struct {
	source   io.Reader
	afterNUL bool
}

func (s *nulSqueezer) Read(buffer []byte) (kept int, err error) {
	for kept == 0 && err == nil {
		var n int
		n, err = s.source.Read(buffer)
		if n > 0 && bytes.IndexByte(buffer[:n], 0) < 0 {
			s.afterNUL = false
			return n, err
		}
		for _, c := range buffer[:n] {
			if c != 0 || !s.afterNUL {
				buffer[kept] = c
				kept++
			}
			s.afterNUL = c == 0
		}
	}
	return kept, err
}

// splitLines ends a line at LF, CRLF or CR. It remembers how far it has looked,
// so that a line that arrives in many pieces is searched once.
func splitLines() bufio.SplitFunc {
	end := 0
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		switch rest := data[end:]; {
		case bytes.HasPrefix(rest, []byte("\r\n")):
			advance = end + 2
		case len(rest) > 1, len(rest) == 1 && (atEOF || rest[0] == '\n'):
			advance = end + 1
		case atEOF && end > 0:
			advance = end
		default:
			return 0, nil, nil
		}
		line, end = data[:end], 0
		return advance, line, nil
	}
}
