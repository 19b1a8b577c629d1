package layers_test

import (
	"fmt"

	"github.com/spatial/spatial/layers"
)

func ExampleOf() {
	const (
		walls = iota
		players
		pickups
	)
	solid := layers.Of(walls, players)
	fmt.Println(solid.Overlaps(layers.Of(players)), solid.Overlaps(layers.Of(pickups)))
	// Output: true false
}

func ExampleAll() {
	const glass = 7
	opaque := layers.All().Without(layers.Of(glass))
	fmt.Printf("%#x\n", opaque.Bits())
	// Output: 0xffffff7f
}
