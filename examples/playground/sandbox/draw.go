package sandbox

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// Pairs are left out when the scene has too many to go through at each frame, or
// when those in view would hide the bodies.
const (
	mostPairsVisited = 1_000_000
	mostPairsDrawn   = 40_000
)

// seam is left unpainted around a body that lies against others, to tell them apart.
const seam = 0.06

// draw fills the picture, and returns a note if it left the pairs out.
func (s *Sandbox) draw(q query, show Overlays) (pairsNote string) {
	stage, p, visible := s.scene.setting(), &s.picture, s.camera.visible()
	p.camera = s.camera
	p.box(groundPaint, stage.bounds)
	for i := range stage.bodies {
		if b := &stage.bodies[i]; b.state != removed && b.box.Overlaps(visible) {
			s.scene.drawBody(p, stage.paintOf(i, show), i)
		}
	}
	if show.Cells {
		for i, l := range s.levels {
			drawCells(p, cellPaint(i), l, clip(stage.bounds, visible))
		}
	}
	if show.Pairs {
		pairsNote = s.drawPairs(visible)
	}
	for _, m := range s.found {
		s.scene.drawBody(p, litPaint, m.index)
	}
	q.draw(p, stage.bodies, s.found)
	return pairsNote
}

func (s *Sandbox) drawPairs(visible geom.AABB) (note string) {
	stage := s.scene.setting()
	count, pairs := stage.engine.pairs()
	if count > mostPairsVisited {
		return "too many to draw"
	}
	s.pairsInView = s.pairsInView[:0]
	for a, b := range pairs {
		if stage.bodies[a].box.Overlaps(visible) || stage.bodies[b].box.Overlaps(visible) {
			s.pairsInView = append(s.pairsInView, [2]int{a, b})
		}
		if len(s.pairsInView) > mostPairsDrawn {
			return "zoom in to see"
		}
	}
	for _, pair := range s.pairsInView {
		s.scene.drawPair(&s.picture, pair[0], pair[1])
	}
	return ""
}

func (s *stage) paintOf(index int, show Overlays) paint {
	switch b := &s.bodies[index]; {
	case b == s.walker:
		return walkerPaint
	case b.state == scenery:
		return sceneryPaint
	case b.state == asleep && show.Asleep:
		return asleepPaint
	case show.Levels:
		return s.engine.paintByLevel(index)
	}
	return bodyPaint
}

// drawCells draws the lines between a level's cells.
func drawCells(p *picture, color paint, l hashgrid.LevelStats, within geom.AABB) {
	for _, x := range borders(l.Origin.X, l.Sides.X, within.Min.X, within.Max.X, p.camera.scale) {
		p.line(color, geom.V(x, within.Min.Y, 0), geom.V(x, within.Max.Y, 0))
	}
	for _, y := range borders(l.Origin.Y, l.Sides.Y, within.Min.Y, within.Max.Y, p.camera.scale) {
		p.line(color, geom.V(within.Min.X, y, 0), geom.V(within.Max.X, y, 0))
	}
}

// borders returns the coordinates from lo to hi at which one cell meets the next.
// There are none on an axis that is not divided, whose side is infinite, or where
// they would be so close together on the screen as to make a wash of color.
func borders(origin, side, lo, hi, scale float32) (at []float32) {
	const (
		leastPixels = 6
		most        = 2000 // more than fit on a screen, and a stop if rounding swallows the step
	)
	step := float64(side)
	if math.IsInf(step, 0) || side*scale < leastPixels {
		return nil
	}
	x := float64(origin) + step*math.Ceil((float64(lo)-float64(origin))/step)
	for ; x <= float64(hi) && len(at) < most; x += step {
		at = append(at, float32(x))
	}
	return at
}
