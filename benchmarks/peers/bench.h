// Scene loading, timing and reporting, shared by every peer.
//
//     PEER FILE.boxes JOB ...
//
// times each variant of the peer on those jobs, and prints a line for each:
//
//     variant <tab> scene <tab> job <tab> nanoseconds <tab> result count <tab> slowest sample
//
// The time of a query is a median. That of a tick is a mean, since a peer with padded boxes does
// nearly all its work in a few ticks, and a median would miss them. Standard error gets the
// spread of the samples and a checksum of the answers, which should be the same for every peer.
//
// Only a peer's fastest variant counts, so one that is clearly behind an earlier one is cut short.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <vector>

using Vec = std::array<float, 3>;
using Id = uint32_t;
using Ids = std::vector<Id>;
using Pairs = std::vector<std::array<Id, 2>>;

constexpr float miss = INFINITY;
constexpr int neighbors = 8;

struct Box {
    Vec lo, hi;

    Vec center() const { return {(lo[0] + hi[0]) / 2, (lo[1] + hi[1]) / 2, (lo[2] + hi[2]) / 2}; }

    // Boxes that only touch overlap too.
    bool overlaps(const Box& b) const {
        return (lo[0] <= b.hi[0]) & (b.lo[0] <= hi[0]) & (lo[1] <= b.hi[1]) & (b.lo[1] <= hi[1]) &
               (lo[2] <= b.hi[2]) & (b.lo[2] <= hi[2]);
    }
};

using Boxes = std::span<const Box>;

struct Ray {
    Vec origin, direction;
    float length;

    Vec at(float t) const {
        return {origin[0] + t * direction[0], origin[1] + t * direction[1], origin[2] + t * direction[2]};
    }
};

// Slabs is a ray prepared for testing against many boxes.
struct Slabs {
    Vec origin, inverse;

    explicit Slabs(const Ray& r)
        : origin(r.origin), inverse{1 / r.direction[0], 1 / r.direction[1], 1 / r.direction[2]} {}

    // The distance at which the ray enters b: 0 from inside, and miss if not within limit.
    float entry(const Box& b, float limit) const {
        float in = 0, out = limit;
        for (int k = 0; k < 3; k++) {
            float s = (b.lo[k] - origin[k]) * inverse[k], t = (b.hi[k] - origin[k]) * inverse[k];
            in = std::max(in, std::min(s, t));
            out = std::min(out, std::max(s, t));
        }
        return in <= out ? in : miss;
    }
};

inline double distance(const Vec& a, const Vec& b) {
    double x = double(a[0]) - b[0], y = double(a[1]) - b[1], z = double(a[2]) - b[2];
    return std::sqrt(x * x + y * y + z * z);
}

struct Query {
    Box box;
    Ray ray;
};

// Edit gives a body its next box.
struct Edit {
    Id id;
    Box box;
};

using Edits = std::vector<Edit>;

// Scene is a file written by Scene.Encode in internal/testkit/scenes. The static boxes are the
// first of every frame.
struct Scene {
    std::string name;
    uint32_t boxes, statics, frames;
    std::vector<Box> all;
    std::vector<Query> queries;
    std::vector<Edits> script;  // where most bodies sleep: for each tick, the ones that move

    explicit Scene(const std::filesystem::path& path) : name(path.stem()) {
        std::ifstream file(path, std::ios::binary);
        uint32_t header[4] = {};
        file.read(reinterpret_cast<char*>(header), sizeof header);
        boxes = header[0], statics = header[1], frames = header[2];
        all.resize(size_t(frames) * boxes);
        queries.resize(header[3]);
        file.read(reinterpret_cast<char*>(all.data()), all.size() * sizeof(Box));
        file.read(reinterpret_cast<char*>(queries.data()), queries.size() * sizeof(Query));
        while (file && file.peek() != EOF) {
            uint32_t count = 0;
            file.read(reinterpret_cast<char*>(&count), sizeof count);
            file.read(reinterpret_cast<char*>(script.emplace_back(count).data()), count * sizeof(Edit));
        }
        if (!file) {
            std::fprintf(stderr, "cannot read %s\n", path.c_str());
            std::exit(1);
        }
    }

    Boxes frame(size_t f) const { return {&all[f * boxes], boxes}; }
    Boxes last() const { return frame(frames - 1); }

    // The side of a smallish moving box: the lower quartile of their longest sides.
    float unit() const {
        std::vector<float> sides;
        for (const Box& b : last().subspan(statics))
            sides.push_back(std::max({b.hi[0] - b.lo[0], b.hi[1] - b.lo[1], b.hi[2] - b.lo[2]}));
        std::ranges::nth_element(sides, sides.begin() + sides.size() / 4);
        return sides[sides.size() / 4];
    }
};

// Answer summarizes what a peer found.
struct Answer {
    size_t count = 0;
    double checksum = 0;
};

inline Answer summarize(const Pairs& pairs) {
    Answer answer{pairs.size()};
    for (auto [a, b] : pairs) answer.checksum += (a + 1ull) * (b + 1ull) % 65521;
    return answer;
}

// The wall clock, in seconds.
inline double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

class Bench {
public:
    const Scene scene;

    Bench(int argc, char** argv) : scene(scenePath(argc, argv)), jobs(argv + 2, argv + argc) {}

    bool wants(const std::string& job) const { return std::ranges::count(jobs, job); }

    // Times Peer::step, which takes the next frame and finds its pairs. Peer::pairs returns the
    // exact pairs and is not timed. Frames play to the end, then back and forth. The first pass
    // is warm-up, unless it is so slow that it has to serve as the measurement.
    template <class Peer, class... Settings>
    void tick(const std::string& name, const std::string& job, Settings... settings) {
        if (!wants(job)) return;
        Peer peer(scene, settings...);
        Samples samples;
        auto step = [&](int f) { samples.push_back(time([&] { peer.step(scene.frame(f)); })); };
        const int last = scene.frames - 1;

        for (int f = 1; f <= last; f++) {
            if (sum(samples) > giveUpSeconds) {
                std::printf("%s\t%s\t%s\t>%.0fs\n", name.c_str(), scene.name.c_str(), job.c_str(), giveUpSeconds);
                return;
            }
            if (f == 2) samples.clear();  // the first step pays for allocation
            step(f);
        }
        if (sum(samples) < slowSeconds) {
            samples.clear();
            while (sum(samples) < enoughSeconds) {
                for (int f = last - 1; f >= 0; f--) step(f);
                for (int f = 1; f <= last; f++) step(f);
            }
        }
        report(name, job, samples, mean(samples), 1, summarize(peer.pairs()));
    }

    // Times Peer::edit, which moves the bodies that are awake and finds their pairs, on each tick
    // of the script. The first third is warm-up. Peer::wake, if there is one, is told untimed
    // which bodies those will be.
    template <class Peer, class... Settings>
    void script(const std::string& name, Settings... settings) {
        if (!wants("script")) return;
        Peer peer(scene, settings...);
        const size_t warmUp = scene.script.size() / 3;
        Samples samples;
        for (size_t tick = 0; tick < scene.script.size(); tick++) {
            if (tick == warmUp) samples.clear();
            if constexpr (requires { &Peer::wake; }) peer.wake(scene.script[tick]);
            samples.push_back(time([&] { peer.edit(scene.script[tick]); }));
        }
        report(name, "script", samples, mean(samples), 1, summarize(peer.pairs()));
    }

    // Builds an Index of the last frame, and times whichever of these it has:
    //
    //     void box(const Box&, Ids& out)      appends the boxes that overlap
    //     float ray(const Ray&)               the distance to the closest hit, or miss
    //     void nearest(const Vec&, Ids& out)  appends the boxes with the nearest centers
    template <class Index, class... Settings>
    void queries(const std::string& name, Settings... settings) {
        const bool box = requires { &Index::box; } && wants("box");
        const bool ray = requires { &Index::ray; } && wants("ray");
        const bool nearest = requires { &Index::nearest; } && wants("nearest8");
        if (!box && !ray && !nearest) return;

        Index index(settings...);
        index.build(scene.last());
        if constexpr (requires { &Index::box; }) if (box) timeBoxes(name, index);
        if constexpr (requires { &Index::ray; }) if (ray) timeRays(name, "ray", index);
        if constexpr (requires { &Index::nearest; }) if (nearest) timeNearest(name, index);
    }

    // Times work, which does some operations, and returns the seconds that it takes. Untimed,
    // check then says what it found.
    double measure(const std::string& name, const std::string& job, size_t operations, auto&& work, auto&& check) {
        Samples samples;
        while (sum(samples) < (samples.size() < enoughSamples ? slowSeconds : enoughSeconds)) {
            samples.push_back(time(work));
            if (samples.size() >= samplesToJudge && isBehind(job, std::ranges::min(samples))) break;
        }
        report(name, job, samples, median(samples), operations, check());
        return median(samples);
    }

    double timeRays(const std::string& name, const std::string& job, auto& index) {
        Answer answer;
        auto cast = [&] {
            answer = {};
            for (const Query& q : scene.queries)
                if (float t = index.ray(q.ray); t != miss) answer.count++, answer.checksum += t;
        };
        return measure(name, job, scene.queries.size(), cast, [&] { return answer; });
    }

private:
    // internal/timing has the same rules for Go. A measurement lasts enoughSeconds and has
    // enoughSamples, unless those would take over slowSeconds.
    static constexpr double enoughSeconds = 0.06, slowSeconds = 0.5, giveUpSeconds = 20;
    static constexpr size_t enoughSamples = 5;

    // A variant is clearly behind if the least of samplesToJudge samples, of which the first warms
    // the cache, is this many times the best variant's time.
    static constexpr double clearlyBehind = 1.2;
    static constexpr size_t samplesToJudge = 3;

    using Samples = std::vector<double>;  // seconds

    const std::vector<std::string> jobs;
    std::map<std::string, double> best;  // for each job, the seconds of the fastest variant so far

    static const char* scenePath(int argc, char** argv) {
        if (argc >= 2) return argv[1];
        std::fprintf(stderr, "usage: %s FILE.boxes JOB ...\n", argv[0]);
        std::exit(2);
    }

    static double sum(const Samples& s) { return std::accumulate(s.begin(), s.end(), 0.0); }
    static double mean(const Samples& s) { return sum(s) / s.size(); }

    static double median(Samples s) {
        std::ranges::sort(s);
        return (s[(s.size() - 1) / 2] + s[s.size() / 2]) / 2;
    }

    static double time(auto&& work) {
        const double start = now();
        work();
        return now() - start;
    }

    bool isBehind(const std::string& job, double seconds) const {
        return best.contains(job) && seconds > clearlyBehind * best.at(job);
    }

    // Times ask, which appends the IDs that a query finds. weigh gives an ID's part of the checksum.
    void timeLists(const std::string& name, const std::string& job, auto&& ask, auto&& weigh) {
        Ids found;
        auto askAll = [&] {
            for (const Query& q : scene.queries) {
                found.clear();
                ask(q, found);
            }
        };
        measure(name, job, scene.queries.size(), askAll, [&] {
            Answer answer;
            for (const Query& q : scene.queries) {
                found.clear();
                ask(q, found);
                answer.count += found.size();
                for (Id id : found) answer.checksum += weigh(q, id);
            }
            return answer;
        });
    }

    void timeBoxes(const std::string& name, auto& index) {
        timeLists(
            name, "box", [&](const Query& q, Ids& found) { index.box(q.box, found); },
            [](const Query&, Id id) { return id; });
    }

    void timeNearest(const std::string& name, auto& index) {
        timeLists(
            name, "nearest8", [&](const Query& q, Ids& found) { index.nearest(q.ray.origin, found); },
            [&](const Query& q, Id id) { return distance(q.ray.origin, scene.last()[id].center()); });
    }

    void report(const std::string& variant, const std::string& job, const Samples& samples, double seconds,
                size_t operations, Answer answer) {
        if (!best.contains(job) || seconds < best[job]) best[job] = seconds;
        const double toNanoseconds = 1e9 / operations;
        const auto [least, most] = std::ranges::minmax(samples);
        const std::string label = variant + "\t" + scene.name + "\t" + job;
        std::printf("%s\t%.1f\t%zu\t%.1f\n", label.c_str(), seconds * toNanoseconds, answer.count, most * toNanoseconds);
        std::fflush(stdout);
        std::fprintf(stderr, "#\t%s\tsamples=%zu\tleast=%.0f\tchecksum=%.2f\n", label.c_str(), samples.size(),
                     least * toNanoseconds, answer.checksum);
    }
};
