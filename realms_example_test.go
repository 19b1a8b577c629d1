package spatial_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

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
