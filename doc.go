// Package spatial is a broad phase: it finds which boxes overlap, and what lies
// in a region, along a ray or nearby. Its answers are exact, and the same on every
// CPU. It knows nothing of entities or physics.
//
// This package keeps bodies by key, for programs that think in players and
// projectiles. A program that has its boxes in a slice can use a [hashgrid.Grid]
// directly, which has the same queries. For points that all have one radius, see
// [github.com/spatial/spatial/particles.Cloud].
//
// # Describe things
//
//   - Make a box: [geom.Box], [geom.Point], or [geom.Rect] in 2D.
//   - Choose what pairs with what: [Body], [layers.Of].
//
// # Keep a world
//
//   - Start one: the zero [World], or [NewWorld].
//   - Add, move and remove bodies: [World.Set], [World.Move], [World.Remove].
//   - Let bodies that only jiggle sleep: [World.Enclose].
//   - Mirror an entity system: [World.Sync].
//   - Publish the edits: [World.Tick].
//   - Read from any goroutine: [World.Snapshot], [Snapshot.Release].
//   - Keep past ticks, for lag compensation: [Snapshot.Retain].
//   - Roll back, for prediction: [World.Restore].
//   - Look bodies up, or list them: [Snapshot.Get], [Snapshot.All], [Snapshot.Moving], [World.All].
//
// # Ask questions
//
//   - Find what collides: [Snapshot.AppendPairs].
//   - Find what is in a box, a blast, a field of view or a camera's view:
//     [Snapshot.AppendOverlapping] with a [geom.AABB], [geom.Sphere], [geom.Capsule],
//     [geom.OrientedBox], [geom.Cone] or [geom.Frustum].
//   - Shoot or pick: [Snapshot.Raycast], or [Snapshot.RaycastFunc] for exact shapes.
//   - Check a line of sight: [Snapshot.RaycastAny].
//   - Move a character without tunneling: [Snapshot.AppendSlide], [Snapshot.Shapecast].
//   - Cast many rays at once: [Snapshot.AppendClosestHits].
//   - Go through results, nearest first: [Snapshot.RayHits], [Snapshot.SweepHits], [Snapshot.Neighbors].
//   - Find neighbors: [Snapshot.Nearest], [Snapshot.AppendNearest].
//
// # Follow changes
//
//   - See what enters and leaves a volume: [Trigger.Update].
//   - Decide what a client should know of: [Trigger.UpdateSticky].
//   - See contacts begin and end: [Contacts.Update], [Contacts.Touching].
//   - Follow any list of keys: [Trigger.UpdateKeys].
//
// # Run a big world
//
//   - Keep planets, interiors and dungeons apart: [Realms], [Realms.Teleport].
//   - Query around a body, wherever it is: [Realms.Snapshot], [RealmsSnapshot.Home].
//   - Simulate only where players are: [Realms.Observe], [Realms.Tick].
//   - Update distant bodies less often: [Tiers].
//   - Outgrow float32: [github.com/spatial/spatial/grid64.Grid].
//
// # Write a physics engine
//
//   - Pay only for the bodies that are awake: a [World] with [Contacts].
//   - Index a slice and pair it: [hashgrid.Grid.Rebuild], [hashgrid.Grid.AppendPairs].
//   - Pair bodies with scenery: [hashgrid.Grid.AppendPairsWith].
//   - Carry contacts from tick to tick: [hashgrid.SortPairs], [hashgrid.AppendMatches].
//   - Solve on many cores without locks: [chunkmap.Map], [chunkmap.Schedule].
//
// # Tune
//
//   - Use more cores, or set the cell size: [hashgrid.Options].
//   - Speed up rays through scenery: [World.Optimize].
//   - See how a scene is held: [Snapshot.Stats], [hashgrid.Grid.Stats].
package spatial
