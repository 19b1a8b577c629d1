package obj

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

const wantText = "want OBJ text, in UTF-8 or in UTF-16 with a byte-order mark"

// float32Overflow is the least number that rounds to an infinite float32.
const float32Overflow = 0x1.ffffffp127

// parser takes a file a line at a time. A statement may span lines, so what has
// been read of it is kept here.
type parser struct {
	Mesh
	most    int // the limit on vertices, and on faces
	line    int
	opening string // the start of the first line
	// ahead holds each use of a vertex that comes later in the file and has a
	// higher number than any used before. One of them is the first bad use, if any is.
	ahead []reference

	keyword byte // of the statement under way: 'v', 'f', or 0 for none
	fields  int  // how many of its numbers or corners have been read
	vertex  [3]float64

	ignoring bool // the last line was part of an ignored statement, and ended in a backslash
	nulLine  int  // the line that ended in a NUL, after which only padding may follow; or 0
}

// reference is the use of a vertex, by its number in the file, on a line.
type reference struct{ vertex, line int }

func (p *parser) readLine(line []byte) error {
	line, endsInNUL := withoutPadding(withoutComment(line))
	if len(line) > 0 && p.nulLine != 0 {
		p.line = p.nulLine
		return errors.New("a NUL byte comes before the end of the file: " + wantText)
	}
	line, continued := bytes.CutSuffix(line, []byte(`\`))
	field, rest := nextField(line)
	if p.keyword == 0 {
		if err := p.begin(field); err != nil {
			return err
		}
		p.ignoring = p.keyword == 0 && continued
		if p.keyword == 0 && len(field) > 0 {
			return nil
		}
		field, rest = nextField(rest)
	}
	if endsInNUL && p.nulLine == 0 {
		p.nulLine = p.line
	}
	for ; len(field) > 0; field, rest = nextField(rest) {
		var err error
		if p.keyword == 'v' {
			err = p.addCoordinate(field)
		} else {
			err = p.addCorner(field)
		}
		if err != nil {
			return err
		}
		p.fields++
	}
	if continued {
		return nil
	}
	return p.end()
}

// withoutComment keeps 1.#INF and 1.#QNAN whole. Windows tools write those for
// numbers that are not finite, and cutting there would leave a 1.
func withoutComment(line []byte) []byte {
	before, comment, _ := bytes.Cut(line, []byte("#"))
	if len(comment) > 0 && bytes.HasSuffix(before, []byte("1.")) && strings.IndexByte("IQS", comment[0]) >= 0 {
		return line
	}
	return before
}

// withoutPadding removes the blanks and NULs that end a line, and reports
// whether there was a NUL among them.
func withoutPadding(line []byte) (text []byte, hadNUL bool) {
	end := len(line)
	for end > 0 && (line[end-1] == 0 || isBlank(line[end-1])) {
		end--
		hadNUL = hadNUL || line[end] == 0
	}
	return line[:end], hadNUL
}

// begin starts a vertex or a face, and passes over any other statement. It
// refuses what may be a damaged one of those two, since losing a vertex would
// silently renumber the rest.
//
// A backslash continues an ignored statement, but it may also be the end of a
// Windows path. So a vertex or a face begins even on the line after one.
func (p *parser) begin(keyword []byte) error {
	if len(keyword) == 0 {
		return nil
	}
	first := keyword[0] | ('a' - 'A')
	isOurs := first == 'v' || first == 'f'
	switch {
	case isOurs && len(keyword) == 1:
		p.keyword = first
		p.fields = 0
	case p.ignoring:
		return nil
	case keyword[0] < ' ', keyword[0] > '~', isOurs && keyword[1] == 0:
		return fmt.Errorf("%.12q is not an OBJ statement: %s", keyword, wantText)
	case isOurs && !isLetter(keyword[1]):
		return fmt.Errorf("%.40q is not an OBJ statement", keyword)
	}
	return nil
}

// addCoordinate keeps the first three numbers. The others are a weight or a color.
func (p *parser) addCoordinate(field []byte) error {
	x, err := strconv.ParseFloat(string(field), 64)
	switch {
	case err != nil && !errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%.40q is not a number", field)
	case p.fields >= len(p.vertex):
		return nil
	case !(math.Abs(x) < float32Overflow):
		return fmt.Errorf("%.40q is not a finite 32-bit number", field)
	}
	p.vertex[p.fields] = x
	return nil
}

// addCorner reads v, v/vt, v//vn or v/vt/vn. A negative v counts back from the latest vertex.
func (p *parser) addCorner(field []byte) error {
	number, others, _ := bytes.Cut(field, []byte("/"))
	index, err := strconv.Atoi(string(number))
	switch {
	case err != nil || !areIndices(others):
		return fmt.Errorf("%.40q is not a vertex index", field)
	case index == 0:
		return errors.New("there is no vertex 0: they are numbered from 1")
	case index < -len(p.vertices):
		return fmt.Errorf("there is no vertex %d: only %d come before it", index, len(p.vertices))
	case index > p.most:
		return fmt.Errorf("there is no vertex %d: the limit is %d vertices", index, p.most)
	case index < 0:
		index += len(p.vertices) + 1
	case index > len(p.vertices) && (len(p.ahead) == 0 || index > p.ahead[len(p.ahead)-1].vertex):
		p.ahead = append(p.ahead, reference{index, p.line})
	}
	p.corners = append(p.corners, int32(index-1))
	return nil
}

// end completes the statement under way, if there is one.
func (p *parser) end() error {
	switch {
	case p.keyword == 'v' && p.fields < 3:
		return fmt.Errorf("a vertex needs 3 coordinates, and this has %d", p.fields)
	case p.keyword == 'v' && len(p.vertices) == p.most:
		return fmt.Errorf("more than the limit of %d vertices", p.most)
	case p.keyword == 'v':
		p.vertices = append(p.vertices, p.vertex)
	case p.keyword == 'f' && p.fields < 3:
		return fmt.Errorf("a face needs 3 vertices or more, and this has %d", p.fields)
	case p.keyword == 'f' && p.Len() == p.most:
		return fmt.Errorf("more than the limit of %d faces", p.most)
	case p.keyword == 'f':
		p.ends = append(p.ends, int32(len(p.corners)))
	}
	p.keyword = 0
	return nil
}

// finish settles what the end of the file leaves open.
func (p *parser) finish() error {
	if err := p.end(); err != nil {
		return err
	}
	for _, r := range p.ahead {
		if r.vertex > len(p.vertices) {
			p.line = r.line
			return fmt.Errorf("there is no vertex %d: the file has %d", r.vertex, len(p.vertices))
		}
	}
	if p.Len() == 0 {
		return errors.New(`the file ends with no faces (lines that start with "f")`)
	}
	return nil
}

func nextField(line []byte) (field, rest []byte) {
	start := 0
	for start < len(line) && isBlank(line[start]) {
		start++
	}
	end := start
	for end < len(line) && !isBlank(line[end]) {
		end++
	}
	return line[start:end], line[end:]
}

func areIndices(text []byte) bool {
	for _, c := range text {
		if (c < '0' || c > '9') && c != '/' && c != '-' && c != '+' {
			return false
		}
	}
	return true
}

// isBlank includes Ctrl-Z, with which the Windows copy command ends a file.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0x1a }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
