// Scene loading, timing and reporting, shared by every peer.
//
//     PEER FILE.boxes [word ...]
//
// runs each measurement whose "peer job" label contains all the words, and prints
//
//     peer <tab> scene <tab> job <tab> nanoseconds <tab> result count
//
// The time is a median, except for "tick", where it is a mean: a peer with fattened boxes does
// nearly all its work in a few ticks, and a median would miss them. Standard error gets the
// spread of the samples and a checksum of the answers, which should be the same for every peer.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <span>
#include <string>
#include <vector>

using Vec = std::array<float, 3>;
using Id = uint32_t;
using Ids = std::vector<Id>;
using Pairs = std::vector<std::array<Id, 2>>;

constexpr float miss = INFINITY;
constexpr int neighbours = 8;

struct Box {
    Vec lo, hi;

    Vec centre() const { return {(lo[0] + hi[0]) / 2, (lo[1] + hi[1]) / 2, (lo[2] + hi[2]) / 2}; }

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

// Scene is a file written by Scene.Encode in internal/scenes. The static boxes are the first of every frame.
struct Scene {
    std::string name;
    uint32_t boxes, statics, frames;
    std::vector<Box> all;
    std::vector<Query> queries;

    explicit Scene(const std::filesystem::path& path) : name(path.stem()) {
        std::ifstream file(path, std::ios::binary);
        uint32_t header[4] = {};
        file.read(reinterpret_cast<char*>(header), sizeof header);
        boxes = header[0], statics = header[1], frames = header[2];
        all.resize(size_t(frames) * boxes);
        queries.resize(header[3]);
        file.read(reinterpret_cast<char*>(all.data()), all.size() * sizeof(Box));
        file.read(reinterpret_cast<char*>(queries.data()), queries.size() * sizeof(Query));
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

// Answer summarises what a peer found.
struct Answer {
    size_t count = 0;
    double checksum = 0;
};

inline Answer summarise(const Pairs& pairs) {
    Answer answer{pairs.size()};
    for (auto [a, b] : pairs) answer.checksum += (a + 1ull) * (b + 1ull) % 65521;
    return answer;
}

class Bench {
public:
    const Scene scene;

    Bench(int argc, char** argv) : scene(scenePath(argc, argv)), words(argv + 2, argv + argc) {}

    bool wants(const std::string& peer, const std::string& job) const {
        return std::ranges::all_of(words, [&](auto& w) { return (peer + " " + job).find(w) != w.npos; });
    }

    // Times Peer::step, which takes the next frame and finds its pairs. Peer::pairs returns the
    // exact pairs and is not timed. Frames play to the end, then back and forth. The first pass
    // is warm-up, unless it is so slow that it has to serve as the measurement.
    template <class Peer, class... Settings>
    void tick(const std::string& name, Settings... settings) const {
        if (!wants(name, "tick")) return;
        Stopwatch total;
        Peer peer(scene, settings...);
        Samples samples;
        auto step = [&](int f) { samples.push_back(time([&] { peer.step(scene.frame(f)); })); };
        const int last = scene.frames - 1;

        for (int f = 1; f <= last; f++) {
            if (total.seconds() > giveUpSeconds) {
                std::printf("%s\t%s\ttick\t>%.0fs\t-\n", name.c_str(), scene.name.c_str(), giveUpSeconds);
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
        report(name, "tick", samples, 1, summarise(peer.pairs()));
    }

    // Times Index::build on the last frame, then whichever of these the index has:
    //
    //     void box(const Box&, Ids& out)      appends the boxes that overlap
    //     float ray(const Ray&)               the distance to the closest hit, or miss
    //     void nearest(const Vec&, Ids& out)  appends the boxes with the nearest centres
    template <class Index, class... Settings>
    void queries(const std::string& name, Settings... settings) const {
        constexpr bool hasBox = requires { &Index::box; };
        constexpr bool hasRay = requires { &Index::ray; };
        constexpr bool hasNearest = requires { &Index::nearest; };
        const bool build = wants(name, "build"), box = hasBox && wants(name, "box"),
                   ray = hasRay && wants(name, "ray"), nearest = hasNearest && wants(name, "nearest8");
        if (!build && !box && !ray && !nearest) return;

        Index index(settings...);
        auto rebuild = [&] { index.build(scene.last()); };
        rebuild();
        if constexpr (hasBox) if (box) timeBoxes(name, index);
        if constexpr (hasRay) if (ray) timeRays(name, index);
        if constexpr (hasNearest) if (nearest) timeNearest(name, index);
        // Last, so that the queries run on a heap that rebuilding has not fragmented.
        if (build) report(name, "build", repeat(rebuild), 1, {scene.boxes});
    }

private:
    static constexpr double enoughSeconds = 0.2, slowSeconds = 1.5, giveUpSeconds = 20;
    static constexpr size_t enoughSamples = 5;

    using Samples = std::vector<double>;  // seconds

    // Every peer runs on one thread, so processor time is wall time less any time spent pre-empted.
    struct Stopwatch {
        std::clock_t start = std::clock();
        double seconds() const { return double(std::clock() - start) / CLOCKS_PER_SEC; }
    };

    const std::vector<std::string> words;

    static const char* scenePath(int argc, char** argv) {
        if (argc >= 2) return argv[1];
        std::fprintf(stderr, "usage: %s FILE.boxes [word ...]\n", argv[0]);
        std::exit(2);
    }

    static double sum(const Samples& s) { return std::accumulate(s.begin(), s.end(), 0.0); }

    static double time(auto&& work) {
        Stopwatch watch;
        work();
        return watch.seconds();
    }

    static Samples repeat(auto&& work) {
        Samples samples;
        double spent = 0;
        while (spent < (samples.size() < enoughSamples ? slowSeconds : enoughSeconds))
            spent += samples.emplace_back(time(work));
        return samples;
    }

    void timeBoxes(const std::string& name, auto& index) const {
        Ids found;
        Samples samples = repeat([&] {
            for (const Query& q : scene.queries) {
                found.clear();
                index.box(q.box, found);
            }
        });
        Answer answer;
        for (const Query& q : scene.queries) {
            found.clear();
            index.box(q.box, found);
            answer.count += found.size();
            answer.checksum += std::accumulate(found.begin(), found.end(), 0.0);
        }
        report(name, "box", samples, scene.queries.size(), answer);
    }

    // A ray that starts inside a box is over at once, so the others are also timed on their own.
    void timeRays(const std::string& name, auto& index) const {
        auto run = [&](const char* job, const std::vector<Ray>& rays) {
            if (rays.empty()) return;
            Answer answer;
            Samples samples = repeat([&] {
                answer = {};
                for (const Ray& r : rays)
                    if (float t = index.ray(r); t != miss) answer.count++, answer.checksum += t;
            });
            report(name, job, samples, rays.size(), answer);
        };
        std::vector<Ray> rays;
        for (const Query& q : scene.queries) rays.push_back(q.ray);
        run("ray", rays);
        std::erase_if(rays, [&](const Ray& r) { return index.ray(r) == 0; });
        run("ray-outside", rays);
    }

    void timeNearest(const std::string& name, auto& index) const {
        Ids found;
        Samples samples = repeat([&] {
            for (const Query& q : scene.queries) {
                found.clear();
                index.nearest(q.ray.origin, found);
            }
        });
        Answer answer;
        for (const Query& q : scene.queries) {
            found.clear();
            index.nearest(q.ray.origin, found);
            answer.count += found.size();
            for (Id id : found) answer.checksum += distance(q.ray.origin, scene.last()[id].centre());
        }
        report(name, "nearest8", samples, scene.queries.size(), answer);
    }

    void report(const std::string& peer, const std::string& job, Samples samples, size_t operations,
                Answer answer) const {
        std::ranges::sort(samples);
        const size_t n = samples.size();
        for (double& s : samples) s *= 1e9 / operations;
        const double median = (samples[(n - 1) / 2] + samples[n / 2]) / 2, mean = sum(samples) / n;
        const std::string label = peer + "\t" + scene.name + "\t" + job;
        std::printf("%s\t%.0f\t%zu\n", label.c_str(), job == "tick" ? mean : median, answer.count);
        std::fflush(stdout);
        std::fprintf(stderr, "#\t%s\tsamples=%zu\tbest=%.0f\tmedian=%.0f\tworst=%.0f\tchecksum=%.2f\n", label.c_str(),
                     n, samples.front(), median, samples.back(), answer.checksum);
    }
};
