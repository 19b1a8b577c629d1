package spatial_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
	"github.com/spatial/spatial/tiers"
)

func Example() {
	var world spatial.World[string]
	solid := layers.Of(0)
	if err := errors.Join(
		world.Set("floor", spatial.Body{Bounds: geom.Rect(-50, -1, 50, 0), Layers: solid, Static: true}),
		world.Set("crate", spatial.Body{Bounds: geom.Rect(0, 0, 1, 1), Layers: solid}),
		world.Set("bird", spatial.Body{Bounds: geom.Rect(0, 9, 1, 10), Layers: solid}),
	); err != nil {
		log.Fatal(err)
	}
	world.Tick()

	snapshot := world.Snapshot()
	defer snapshot.Release()
	fmt.Println(snapshot.AppendPairs(nil))
	// Output: [{crate floor}]
}

// street returns a world with a cat and a dog on the X axis, and a wall beyond them.
func street() *spatial.World[string] {
	world := new(spatial.World[string])
	if err := errors.Join(
		world.Set("cat", spatial.Body{Bounds: geom.Rect(2, -1, 3, 1), Layers: layers.Of(0)}),
		world.Set("dog", spatial.Body{Bounds: geom.Rect(5, -1, 7, 1), Layers: layers.Of(0)}),
		world.Set("wall", spatial.Body{Bounds: geom.Rect(10, -9, 11, 9), Layers: layers.Of(1), Static: true}),
	); err != nil {
		log.Fatal(err)
	}
	world.Tick()
	return world
}

// A snapshot never changes, so a server can judge a shot by the tick that the
// shooter saw.
func ExampleWorld_Snapshot() {
	world := street()
	before := world.Snapshot()
	defer before.Release()

	world.Remove("cat")
	world.Tick()
	after := world.Snapshot()
	defer after.Release()

	fmt.Println(before.Len(), after.Len())
	// Output: 3 2
}

func ExampleWorld_Sync() {
	world := street()
	animals := []struct {
		name string
		x    float32
	}{{"dog", 6}, {"fox", 0}}

	err := world.Sync(func(yield func(string, spatial.Body) bool) {
		for _, a := range animals {
			if !yield(a.name, spatial.Body{Bounds: geom.Rect(a.x, -1, a.x+1, 1), Layers: layers.Of(0)}) {
				return
			}
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	_, cat := world.Get("cat")
	_, wall := world.Get("wall")
	fmt.Println("cat:", cat, "wall:", wall)
	// Output: cat: false wall: true
}

func ExampleSnapshot_Moving() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	for key, body := range snapshot.Moving() {
		fmt.Println(key, body.Bounds.Center())
	}
	// Output:
	// cat {2.5 0 0}
	// dog {6 0 0}
}

// A reader that may outlast its caller gets a hold of its own.
func ExampleSnapshot_Retain() {
	snapshot := street().Snapshot()
	count := make(chan int)
	go func(mine spatial.Snapshot[string]) {
		defer mine.Release()
		count <- mine.Len()
	}(snapshot.Retain())
	snapshot.Release()
	fmt.Println(<-count)
	// Output: 3
}

func ExampleSnapshot_AppendOverlapping() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	blast := geom.Sphere{Center: geom.V(8, 0, 0), Radius: 3}
	caught := snapshot.AppendOverlapping(nil, blast, layers.All())
	slices.Sort(caught)
	fmt.Println(caught)
	// Output: [dog wall]
}

func ExampleSnapshot_Raycast() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	if hit, ok := snapshot.Raycast(ray.Ray{Dir: geom.V(1, 0, 0)}, 100, layers.All()); ok {
		fmt.Println(hit.Key, hit.T, hit.Normal)
	}
	// Output: cat 2 {-1 0 0}
}

// With the whole way to the target as its direction, a ray gets there at 1.
func ExampleSnapshot_RaycastAny() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	walls := layers.Of(1)
	for _, target := range []geom.Vec3{{X: 9}, {X: 12}} {
		fmt.Println(target, "hidden:", snapshot.RaycastAny(ray.Ray{Dir: target}, 1, walls))
	}
	// Output:
	// {9 0 0} hidden: false
	// {12 0 0} hidden: true
}

// The ray starts inside the shooter, whom the callback skips.
func ExampleSnapshot_RaycastFunc() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	shot := ray.Ray{Origin: geom.V(2.5, 0, 0), Dir: geom.V(1, 0, 0)}
	hit, ok := snapshot.RaycastFunc(shot, 100, layers.All(), func(h spatial.Hit[string]) (spatial.Hit[string], bool) {
		return h, h.Key != "cat"
	})
	fmt.Println(hit.Key, hit.T, ok)
	// Output: dog 2.5 true
}

func ExampleSnapshot_Shapecast() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	jump := shapecast.Sweep{Box: geom.Rect(0, 3, 2, 4), Motion: geom.V(16, 0, 0)}
	if hit, ok := snapshot.Shapecast(jump, layers.All()); ok {
		fmt.Println(hit.Key, hit.T)
	}
	// Output: wall 0.5
}

func ExampleSnapshot_Nearest() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	animals := layers.Of(0)
	if n, ok := snapshot.Nearest(geom.V(9, 0, 0), 100, animals); ok {
		fmt.Println(n.Key, n.Distance)
	}
	// Output: dog 2
}

func ExampleSnapshot_AppendNearest() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	fmt.Println(snapshot.AppendNearest(nil, geom.V(9, 0, 0), 2, 100, layers.All()))
	// Output: [{wall 1} {dog 2}]
}

func ExampleTrigger() {
	world := street()
	var porch spatial.Trigger[string]
	for _, x := range []float32{2, 0, -1, 2} {
		if err := world.Move("cat", geom.Rect(x, -1, x+1, 1)); err != nil {
			log.Fatal(err)
		}
		world.Tick()
		snapshot := world.Snapshot()
		entered, left := porch.Update(snapshot, geom.Rect(-1, -1, 1, 1), layers.All())
		snapshot.Release()
		fmt.Println(entered, left)
	}
	// Output:
	// [] []
	// [cat] []
	// [] []
	// [] [cat]
}

// A client is told of the cat at 20 units, and keeps it until 25.
func ExampleTrigger_UpdateSticky() {
	world := street()
	world.Remove("dog")
	var interest spatial.Trigger[string]
	for _, x := range []float32{22, 19, 22, 26} {
		if err := world.Move("cat", geom.Rect(x, -1, x+1, 1)); err != nil {
			log.Fatal(err)
		}
		world.Tick()
		snapshot := world.Snapshot()
		interest.UpdateSticky(snapshot, geom.Sphere{Radius: 20}, geom.Sphere{Radius: 25}, layers.Of(0))
		snapshot.Release()
		fmt.Println(x, interest.Inside())
	}
	// Output:
	// 22 []
	// 19 [cat]
	// 22 [cat]
	// 26 []
}

func ExampleContacts() {
	world := street()
	var contacts spatial.Contacts[string]
	for _, x := range []float32{4, 6, 9} {
		if err := world.Move("cat", geom.Rect(x, -1, x+1, 1)); err != nil {
			log.Fatal(err)
		}
		world.Tick()
		snapshot := world.Snapshot()
		began, ended := contacts.Update(snapshot)
		snapshot.Release()
		fmt.Println(began, ended)
	}
	// Output:
	// [{cat dog}] []
	// [] []
	// [{cat wall}] [{cat dog}]
}

// A layer index lasts for one run, so a mask refuses to be encoded. A program whose
// layers never change may store their bits.
func ExampleSnapshot_All() {
	type record struct {
		Key             string
		Bounds          geom.AABB
		Layers, Ignores uint32
		Static          bool
	}
	snapshot := street().Snapshot()
	defer snapshot.Release()

	var records []record
	for key, b := range snapshot.All() {
		records = append(records, record{key, b.Bounds, b.Layers.Bits(), b.Ignores.Bits(), b.Static})
	}
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(records); err != nil {
		log.Fatal(err)
	}

	var saved []record
	if err := gob.NewDecoder(&file).Decode(&saved); err != nil {
		log.Fatal(err)
	}
	var loaded spatial.World[string]
	for _, r := range saved {
		b := spatial.Body{Bounds: r.Bounds, Layers: layers.FromBits(r.Layers), Ignores: layers.FromBits(r.Ignores), Static: r.Static}
		if err := loaded.Set(r.Key, b); err != nil {
			log.Fatal(err)
		}
	}
	loaded.Tick()

	fmt.Println(maps.Equal(maps.Collect(loaded.Snapshot().All()), maps.Collect(snapshot.All())))
	// Output: true
}

// Each crate is lifted until it has room, which takes a tick after every edit.
func ExampleWorld_Tick() {
	var world spatial.World[int]
	for crate := range 3 {
		box := geom.Rect(0, 0, 1, 1)
		snapshot := world.Snapshot()
		for snapshot.CountOverlapping(box, layers.All()) > 0 {
			box = box.Translate(geom.V(0, 1.5, 0))
		}
		snapshot.Release()
		if err := world.Set(crate, spatial.Body{Bounds: box, Layers: layers.Of(0)}); err != nil {
			log.Fatal(err)
		}
		world.Tick()
	}
	for crate, body := range world.All() {
		fmt.Println(crate, body.Bounds.Min.Y)
	}
	// Output:
	// 0 0
	// 1 1.5
	// 2 3
}

func ExampleWorld_Enclose() {
	world := street()
	for _, x := range []float32{4, 4.25, 3.75, 5} {
		if err := world.Enclose("cat", geom.Rect(x, -1, x+1, 1), 0.5); err != nil {
			log.Fatal(err)
		}
		cat, _ := world.Get("cat")
		fmt.Println(cat.Bounds.Min.X, cat.Bounds.Max.X)
	}
	// Output:
	// 3.5 5.5
	// 3.5 5.5
	// 3.5 5.5
	// 4.5 6.5
}

// The client guessed that the cat would walk to 4, and then learns that it went to 9.
func ExampleWorld_Restore() {
	world := street()
	var contacts spatial.Contacts[string]
	step := func(x float32) {
		if err := world.Move("cat", geom.Rect(x, -1, x+1, 1)); err != nil {
			log.Fatal(err)
		}
		world.Tick()
		snapshot := world.Snapshot()
		defer snapshot.Release()
		fmt.Println(contacts.Update(snapshot))
	}

	confirmed := world.Snapshot()
	defer confirmed.Release()
	step(4)

	world.Restore(confirmed)
	contacts.Update(confirmed) // its events undo those of the guess
	step(9)
	// Output:
	// [{cat dog}] []
	// [{cat wall}] []
}

// The keys are the indices of an engine's shapes. The first two belong to one body.
func ExampleContacts_Touching() {
	bodyOf := []int{0, 0, 1}
	var world spatial.World[int32]
	for shape := range int32(len(bodyOf)) {
		x := float32(shape)
		if err := world.Set(shape, spatial.Body{Bounds: geom.Rect(x, 0, x+1, 1), Layers: layers.Of(0)}); err != nil {
			log.Fatal(err)
		}
	}
	world.Tick()
	snapshot := world.Snapshot()
	defer snapshot.Release()

	var contacts spatial.Contacts[int32]
	sameBody := func(p spatial.Pair[int32]) bool { return bodyOf[p.A] == bodyOf[p.B] }
	began, ended := contacts.Update(snapshot)
	began, ended = slices.DeleteFunc(began, sameBody), slices.DeleteFunc(ended, sameBody)
	fmt.Println(began, ended)

	fmt.Println(slices.Collect(contacts.Touching()))
	// Output:
	// [{1 2}] []
	// [{0 1} {1 2}]
}

// A guard notices only what it can see, so the wall hides what is behind it.
func ExampleTrigger_UpdateKeys() {
	snapshot := street().Snapshot()
	defer snapshot.Release()

	var noticed spatial.Trigger[string]
	for _, eye := range []geom.Vec3{{X: 8}, {X: 12}} {
		var visible []string
		for key, body := range snapshot.Moving() {
			sight := ray.Ray{Origin: eye, Dir: body.Bounds.Center().Sub(eye)}
			if !snapshot.RaycastAny(sight, 1, layers.Of(1)) {
				visible = append(visible, key)
			}
		}
		fmt.Println(noticed.UpdateKeys(visible))
	}
	// Output:
	// [cat dog] []
	// [] [cat dog]
}

func ExampleRealms() {
	var realms spatial.Realms[string, string]
	spot := spatial.Body{Bounds: geom.Rect(0, 0, 1, 1), Layers: layers.Of(0)}
	if err := errors.Join(
		realms.Open("town", spatial.RealmOptions{}),
		realms.Open("crypt", spatial.RealmOptions{}),
		realms.Set("town", "hero", spot),
		realms.Set("crypt", "ghoul", spot),
	); err != nil {
		log.Fatal(err)
	}
	report := func() {
		realms.Tick()
		all := realms.Snapshot()
		defer all.Release()
		name, _ := all.RealmOf("hero")
		here, _ := all.Home("hero")
		fmt.Println(name, here.AppendPairs(nil))
	}

	report()
	if err := realms.Teleport("hero", "crypt", spot.Bounds); err != nil {
		log.Fatal(err)
	}
	report()
	// Output:
	// town []
	// crypt [{ghoul hero}]
}

func ExampleRealms_Tick() {
	var realms spatial.Realms[string, string]
	idle := spatial.RealmOptions{IdlePeriod: 2, DormantAfter: 4}
	spot := geom.Rect(0, 0, 1, 1)
	if err := errors.Join(
		realms.Open("town", idle),
		realms.Set("town", "hero", spatial.Body{Bounds: spot, Layers: layers.Of(0)}),
		realms.Observe("hero", true),
		realms.Open("mine", idle),
	); err != nil {
		log.Fatal(err)
	}
	for tick := 1; tick <= 8; tick++ {
		if tick == 8 {
			if err := realms.Teleport("hero", "mine", spot); err != nil {
				log.Fatal(err)
			}
		}
		fmt.Println(tick, realms.Tick())
	}
	// Output:
	// 1 [{town 1} {mine 1}]
	// 2 [{town 1}]
	// 3 [{town 1} {mine 2}]
	// 4 [{town 1}]
	// 5 [{town 1}]
	// 6 [{town 1}]
	// 7 [{town 1}]
	// 8 [{mine 5}]
}

func ExampleRealms_Close() {
	var realms spatial.Realms[string, string]
	if err := errors.Join(
		realms.Open("crypt", spatial.RealmOptions{}),
		realms.Set("crypt", "ghoul", spatial.Body{Bounds: geom.Rect(0, 0, 1, 1), Layers: layers.Of(0)}),
	); err != nil {
		log.Fatal(err)
	}
	fmt.Println(realms.Close("crypt"))
	fmt.Println(errors.Join(realms.Clear("crypt"), realms.Close("crypt")))
	// Output:
	// spatial: realm crypt: not empty (bodies: 1)
	// <nil>
}

func ExampleTiers() {
	var world spatial.World[string]
	if err := errors.Join(
		world.Set("guard", spatial.Body{Bounds: geom.Rect(10, 0, 11, 1), Layers: layers.Of(0)}),
		world.Set("hermit", spatial.Body{Bounds: geom.Rect(800, 0, 801, 1), Layers: layers.Of(0)}),
	); err != nil {
		log.Fatal(err)
	}

	lod := spatial.NewTiers[string](tiers.Options{ChunkSize: 16, Periods: []int{1, 10}})
	player := geom.Point(geom.V(0, 0, 0))
	updates := map[string]int{}
	var due []string
	for tick := range uint64(30) {
		world.Tick()
		lod.Reset()
		if err := lod.AddBox(player.Grow(50), 0); err != nil {
			log.Fatal(err)
		}
		snapshot := world.Snapshot()
		lod.Rebuild(snapshot, tiers.StringID)
		snapshot.Release()

		due = lod.AppendDue(due[:0], tick)
		for _, key := range due {
			updates[key]++
		}
	}
	fmt.Println(updates)
	// Output: map[guard:30 hermit:3]
}
