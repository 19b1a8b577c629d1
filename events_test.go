package spatial_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// stage is a world with a trigger on X[0,2], and a pad there for contacts.
type stage struct {
	*spatial.World[string]
	t        *testing.T
	trigger  spatial.Trigger[string]
	contacts spatial.Contacts[string]
}

func onStages(t *testing.T, play func(*stage)) {
	for _, size := range []float32{0, 0.25, 1, 100} {
		s := &stage{World: spatial.NewWorld[string](hashgrid.Options{CellSize: size}), t: t}
		s.set("pad", spatial.Body{Bounds: span(0, 2), Layers: layers.Of(1)})
		play(s)
	}
}

func (s *stage) set(key string, b spatial.Body) { must(s.t, s.Set(key, b)) }

// expect ticks, and compares the events as they are printed.
func (s *stage) expect(trigger, contacts string) {
	s.t.Helper()
	snapshot := ticked(s.World)
	defer snapshot.Release()
	wantList(s.t, "entered and left", []string{fmt.Sprint(s.trigger.Update(snapshot, span(0, 2), layers.Of(0)))}, trigger)
	wantList(s.t, "began and ended", []string{fmt.Sprint(s.contacts.Update(snapshot))}, contacts)
}

func TestABodyEntersOnceRestsAndLeavesWhenRemoved(t *testing.T) {
	onStages(t, func(s *stage) {
		s.set("a", mover(1, 1))
		s.expect("[a] []", "[{pad a}] []")
		for range 200 {
			s.expect("[] []", "[] []")
		}
		s.Remove("a")
		s.expect("[] [a]", "[] [{pad a}]")
		s.expect("[] []", "[] []")
	})
}

func TestABodyLeavesOnlyTheTriggerThatItLeft(t *testing.T) {
	onStages(t, func(s *stage) {
		var second spatial.Trigger[string]
		update := func() string { return fmt.Sprint(second.Update(s.Snapshot(), span(1, 4), layers.Of(0))) }
		s.set("a", mover(1.5, 1.5))
		s.expect("[a] []", "[{pad a}] []")
		wantList(t, "the second trigger", []string{update()}, "[a] []")
		s.set("a", mover(3, 3))
		s.expect("[] [a]", "[] [{pad a}]")
		wantList(t, "the second trigger", []string{update()}, "[] []")
	})
}

func TestAnotherKeyInTheSamePlaceIsALeaveAndAnEnter(t *testing.T) {
	onStages(t, func(s *stage) {
		s.set("a", mover(1, 1))
		s.expect("[a] []", "[{pad a}] []")
		s.Remove("a")
		s.set("b", mover(1, 1))
		s.expect("[b] [a]", "[{pad b}] [{pad a}]")
	})
}

func TestWhatIsFoundBothTimesMakesNoEvent(t *testing.T) {
	onStages(t, func(s *stage) {
		s.set("a", mover(1, 1))
		s.expect("[a] []", "[{pad a}] []")

		pad, _ := s.Get("pad")
		s.Clear()
		s.Tick()
		s.set("a", mover(1, 1))
		s.set("pad", pad) // now after a, so the snapshot has the pair the other way round
		s.expect("[] []", "[] []")
		s.set("a", wall(1, 1))
		s.expect("[] []", "[] []")
		s.set("a", mover(1, 1))
		pad.Static = true
		s.set("pad", pad)
		s.expect("[] []", "[] []")

		s.set("a", wall(1, 1))
		s.expect("[] []", "[] [{pad a}]")
	})
}

func TestAStickyTriggerDoesNotFlickerAtItsEdge(t *testing.T) {
	var w spatial.World[string]
	var trigger spatial.Trigger[string]
	var events []string
	for _, x := range []float32{3, 2, 3, 2, 0, 4, 5, 3} {
		must(t, w.Set("a", mover(x, x)))
		if entered, left := trigger.UpdateSticky(ticked(&w), span(0, 2), span(1, 4), layers.All()); len(entered)+len(left) > 0 {
			events = append(events, fmt.Sprint(x, entered, left))
		}
	}
	wantList(t, "events", events, "2 [a] []", "5 [] [a]")
}

func TestSortingAReturnedSliceChangesNoLaterEvent(t *testing.T) {
	var w spatial.World[int]
	var contacts spatial.Contacts[int]
	var trigger spatial.Trigger[int]
	for key, x := range []float32{0, 1, 5, 6} {
		must(t, w.Set(key, mover(x, x+1)))
	}
	began, _ := contacts.Update(ticked(&w))
	slices.Reverse(began)
	trigger.Update(w.Snapshot(), span(0, 9), layers.All())
	reversed := trigger.Inside()
	slices.Reverse(reversed)
	wantList(t, "Inside", trigger.Inside(), 0, 1, 2, 3)
	wantList(t, "the slice that was reversed", reversed, 3, 2, 1, 0)

	must(t, w.Move(0, span(-9, -8)))
	s := ticked(&w)
	wantList(t, "contacts", []string{fmt.Sprint(contacts.Update(s))}, "[] [{0 1}]")
	wantList(t, "trigger", []string{fmt.Sprint(trigger.Update(s, span(0, 9), layers.All()))}, "[] [0]")
}

func TestUpdateKeysFollowsAnyList(t *testing.T) {
	var trigger spatial.Trigger[any]
	update := func(keys ...any) string { return fmt.Sprint(trigger.UpdateKeys(keys)) }
	wantList(t, "events", []string{update("c", "a", "c", "b"), update("b", "d", "a", "c"), update("e", "e")},
		"[c a b] []", "[d] []", "[e] [b d a c]")
	wantPanic(t, "NaN", func() { update("f", math.NaN()) })
	wantList(t, "Inside", trigger.Inside(), "e")

	// The keys may be a slice that the trigger returned.
	_, left := trigger.UpdateKeys(nil)
	entered, _ := trigger.UpdateKeys(left)
	wantList(t, "events", []string{fmt.Sprint(trigger.UpdateKeys(entered)), fmt.Sprint(trigger.UpdateKeys(trigger.Inside()))},
		"[] []", "[] []")
	wantList(t, "Inside", trigger.Inside(), "e")
}

func TestUpdatingContactsInsideALoopOverTouchingPanics(t *testing.T) {
	var contacts spatial.Contacts[int]
	contacts.Update(rowWorld(t, 6).Snapshot())
	wantPanic(t, "collect the pairs first", func() {
		for range contacts.Touching() {
			contacts.Update(spatial.Snapshot[int]{})
		}
	})
}
