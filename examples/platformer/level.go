package main

import (
	"bytes"
	"iter"
	"strings"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

const cavern plan = `
############################################################
#                             #                            #
#   o                 o       #        o             o     #
#  ####              ###      #      #####         #####   #
#         ###    ##                           ###          #
#                          o       ###                     #
#             ###        ######           o            ##  #
#       o                          #     ####     ###      #
#      ####         ###            #                       #
#                             ##   #          ##     o     #
#  ##        ########     #        #   ##          #####   #
#  ##  @         o       ###              ##               #
######################  ########   ##############  #########
######################o ########  o##############o #########
############################################################`

// The marks of a plan.
const (
	wall  = '#'
	coin  = 'o'
	spawn = '@'
	trail = '.'
)

var (
	walls = layers.Of(0)
	coins = layers.Of(1)
)

// A plan is a level as text, with one mark for each tile.
type plan string

func (p plan) count(mark rune) int { return strings.Count(string(p), string(mark)) }

// A tile is a unit square. Y points down, as the lines of a plan do.
type tile struct{ x, y int }

var up = geom.V(0, -1, 0)

func tileAt(p geom.Vec3) tile { return tile{int(p.X), int(p.Y)} }

func (t tile) bounds() geom.AABB {
	x, y := float32(t.x), float32(t.y)
	return geom.Rect(x, y, x+1, y+1)
}

// A level is the marks of a plan, row by row.
type level [][]byte

func (p plan) level() level { return bytes.Split([]byte(strings.TrimSpace(string(p))), []byte("\n")) }

func (l level) String() string { return string(bytes.Join(l, []byte("\n"))) + "\n" }

// tiles yields the tiles that have a mark.
func (l level) tiles(mark byte) iter.Seq[tile] {
	return func(yield func(tile) bool) {
		for y, row := range l {
			for x := range row {
				if row[x] == mark && !yield(tile{x, y}) {
					return
				}
			}
		}
	}
}

// build returns a world with a body for each wall tile and each coin. Walls are
// not merged, so a floor has a seam at every tile.
func (l level) build() (*spatial.World[tile], error) {
	world := new(spatial.World[tile])
	for t := range l.tiles(wall) {
		if err := world.Set(t, spatial.Body{Bounds: t.bounds(), Layers: walls, Static: true}); err != nil {
			return nil, err
		}
	}
	for t := range l.tiles(coin) {
		if err := world.Set(t, spatial.Body{Bounds: t.bounds(), Layers: coins}); err != nil {
			return nil, err
		}
	}
	return world, nil
}
