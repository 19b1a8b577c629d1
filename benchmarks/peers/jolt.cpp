// Jolt's BroadPhaseQuadTree, called as PhysicsSystem::Update calls it, on one thread.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>

#include "bench.h"

JPH::Vec3 toJolt(const Vec& v) { return {v[0], v[1], v[2]}; }
JPH::AABox toJolt(const Box& b) { return {toJolt(b.lo), toJolt(b.hi)}; }

struct Collector final : JPH::BodyPairCollector {
    Pairs found;
    void AddHit(const JPH::BodyPair& p) override { found.push_back({p.mBodyA.GetIndex(), p.mBodyB.GetIndex()}); }
};

// Layer 0 is static and layer 1 moves. Each has a tree.
struct Layers final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer l) const override { return JPH::BroadPhaseLayer(l); }
};

// World is bodies in an optimized broad phase. A body's index is its Id. Its box is written
// straight into it, so that no shape is asked for bounds.
struct World {
    Layers layers;
    JPH::BodyManager bodies;
    JPH::BroadPhaseQuadTree tree;
    std::vector<JPH::BodyID> ids;

    World(Boxes boxes, Id statics) {
        bodies.Init(boxes.size(), 1, layers);
        tree.Init(&bodies, layers);
        JPH::BodyCreationSettings settings;
        settings.SetShape(new JPH::EmptyShape);
        for (Id id = 0; id < boxes.size(); id++) {
            settings.mObjectLayer = id >= statics;
            settings.mMotionType = id >= statics ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static;
            JPH::Body* body = bodies.AllocateBody(settings);
            bodies.AddBody(body);
            ids.push_back(body->GetID());
            place(id, boxes[id]);
        }
        std::vector<JPH::BodyID> shuffled = ids;
        tree.AddBodiesFinalize(shuffled.data(), ids.size(), tree.AddBodiesPrepare(shuffled.data(), ids.size()));
        tree.Optimize();
    }

    void place(Id id, const Box& box) {
        const_cast<JPH::AABox&>(bodies.GetBodies()[id]->GetWorldSpaceBounds()) = toJolt(box);
    }
};

// A tick delivers every exact pair that has an awake body, and keeps no pairs between ticks.
// The speculative contact distance is 0, where the engine's default is 2 cm.
class Broadphase {
public:
    explicit Broadphase(const Scene& scene) : statics(scene.statics), world(scene.frame(0), statics) {}

    void wake(const Edits& edits) {
        world.bodies.DeactivateBodies(active.data(), active.size());
        active.clear();
        for (const Edit& e : edits) active.push_back(world.ids[e.id]);
        world.bodies.ActivateBodies(active.data(), active.size());
    }

    // The engine finds pairs in the old, widened tree while it builds the new one.
    void edit(const Edits& edits) {
        JPH::BroadPhaseQuadTree& tree = world.tree;
        tree.FrameSync();
        tree.LockModifications();
        const Edit* next = edits.data();
        inBatches<64>([&](JPH::BodyID* batch, int n) {
            for (int i = 0; i < n; i++, next++) world.place(next->id, next->box);
            tree.NotifyBodiesAABBChanged(batch, n, false);
        });
        const JPH::BroadPhase::UpdateState rebuilt = tree.UpdatePrepare();
        findPairs();
        tree.UpdateFinalize(rebuilt);
        tree.UnlockModifications();
    }

    // Completes the last tick's pairs with those that have no awake body.
    Pairs pairs() {
        Pairs all = collector.found;
        std::vector<bool> isAwake(world.ids.size());
        for (JPH::BodyID id : active) isAwake[id.GetIndex()] = true;
        Edits sleepers;
        for (Id id = statics; id < isAwake.size(); id++)
            if (!isAwake[id]) sleepers.push_back({id, {}});
        wake(sleepers);
        findPairs();
        for (auto [a, b] : collector.found)
            if (!isAwake[b]) all.push_back({a, b});
        return all;
    }

private:
    Id statics;
    World world;
    std::vector<JPH::BodyID> active;
    Collector collector;

    // The sizes are the engine's. A batch is a copy, because the broad phase reorders it.
    template <size_t size>
    void inBatches(auto&& work) const {
        JPH::BodyID batch[size];
        for (size_t i = 0; i < active.size(); i += size)
            work(batch, std::copy_n(&active[i], std::min(size, active.size() - i), batch) - batch);
    }

    void findPairs() {
        collector.found.clear();
        inBatches<16>([&](JPH::BodyID* batch, int n) { world.tree.FindCollidingPairs(batch, n, 0, {}, {}, collector); });
    }
};

int main(int argc, char** argv) {
    JPH::RegisterDefaultAllocator();
    Bench bench(argc, argv);
    bench.script<Broadphase>("jolt/quadtree");
}
