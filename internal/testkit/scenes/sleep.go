package scenes

import (
	"fmt"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
)

// An awake body goes through its frames to the end, and then back and forth.
const (
	// WarmUpTicks is the start of a script that is not timed: one pass through the frames.
	WarmUpTicks = mostFrames - 1
	// SharedTicks is the start of a script that every engine plays: the warm-up, and
	// once back and forth. The rest is there to show costs that come rarely.
	SharedTicks = 3 * WarmUpTicks
)

// Edit gives a body its next box.
type Edit struct {
	Index  int32
	Bounds geom.AABB
}

// Asleep returns r with only the share awake of its moving bodies moving at each
// tick. The scene has one frame, and a Script.
//
// Its name is NAME-awake-SHARE if the same bodies stay awake. With waking, it is
// NAME-waking-SHARE: at each tick a twentieth of the awake bodies fall asleep and as
// many others wake, and the script lasts until every body has had its turn.
func (r Recipe) Asleep(awake float64, waking bool) Recipe {
	kind, plain := "awake", r.layout
	if waking {
		kind = "waking"
	}
	r.Name = fmt.Sprintf("%s-%s-%g", r.Name, kind, awake)
	r.layout = func(d dice, n int) layout {
		l := plain(d, n)
		l.sleep = sleep{awake, waking}
		return l
	}
	return r
}

type sleep struct {
	awake  float64
	waking bool
}

// ticksAwake is how long a body stays awake while others wake.
const ticksAwake = 20

// script slides a window over the moving bodies in a random order. Those in the
// window are awake, and each tick lists them by index.
func (z sleep) script(s *Scene, d dice) [][]Edit {
	order := d.Perm(s.Len() - s.Static)
	window := make([]int, int(math.Ceil(z.awake*float64(len(order)))))
	ticks, slide := SharedTicks, 0
	if z.waking {
		slide = max(1, len(window)/ticksAwake)
		ticks = max(ticks, WarmUpTicks+len(order)/slide)
	}
	script, steps := make([][]Edit, ticks), make([]int, s.Len())
	for tick := range script {
		if tick == 0 || z.waking {
			for i := range window {
				window[i] = s.Static + order[(tick*slide+i)%len(order)]
			}
			slices.Sort(window)
		}
		script[tick] = make([]Edit, len(window))
		for i, index := range window {
			steps[index]++
			script[tick][i] = Edit{int32(index), s.bodies[index].at(backAndForth(steps[index], WarmUpTicks))}
		}
	}
	return script
}

// backAndForth returns where a walk between 0 and end stands after some steps.
func backAndForth(steps, end int) int {
	steps %= 2 * end
	return min(steps, 2*end-steps)
}
