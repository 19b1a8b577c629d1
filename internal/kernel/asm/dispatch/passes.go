package main

// passes lists every pass that has a vector form, by the name of its portable method.
var passes = []pass{
	// build
	{name: "Gaps", forms: avx2 | neon, size: "len(others)"},
	{name: "Classify", forms: avx2 | neon, size: "len(proxies)", part: "blocks[i:j], proxies[i:j], s", eights: true},
	{name: "Tally", forms: avx2, size: "len(blocks)"},
	{name: "Scatter", forms: avx2 | neon, size: "len(proxies)", part: "items, slots[i:j], proxies[i:j], first+i, binOf, bins"},
	{name: "Locate", forms: avx2 | neon, size: "to-from", part: "r, wide, at, items, from+i, from+j, l", eights: true},
	{name: "Expand", forms: avx2 | neon, size: "to-from", most: "MaxExpanded"},
	{name: "Count", forms: avx2, size: "len(keys)", part: "counts, keys[i:j], t"},
	{name: "Distribute", forms: avx2, size: "to-from", part: "e, cursors, r, from+i, from+j, t"},

	// pairs
	{name: "Join", forms: avx2 | neon, resumes: "out, at, e, starts[:min(len(starts), at.Step+MaxElements)]"},
	{name: "Cross", forms: avx2 | neon, resumes: "out, at, e, starts, t, r, min(count, at.Step+MaxElements)"},
	{name: "Overlaps", forms: avx2, size: "len(items)", least: "Group", most: "MaxOverlaps"},
	{name: "Verify", forms: avx2 | neon, size: "len(a)", part: "out[n:], a[i:j], b[i:j], itemsA, itemsB, lowFirst"},

	// volume
	{name: "Cells", forms: avx2 | neon, fixed: true},
	{name: "Match", forms: avx2 | neon, resumes: "out, e, runs[:min(len(runs), maxRuns)]"},
	{name: "Filter", forms: avx2 | neon, size: "len(slots)"},
	{name: "Scan", forms: avx2 | neon, size: "to-from", part: "out[n:], items, from+i, from+j, r"},
	{name: "KeepInSphere", forms: avx2 | neon, fixed: true},
	{name: "KeepInCone", forms: avx2 | neon, fixed: true},
	{name: "KeepInFrustum", forms: avx2 | neon, fixed: true},
	{name: "KeepInCapsule", forms: avx2 | neon, fixed: true},
	{name: "KeepInSlabs", forms: avx2 | neon, fixed: true},

	// cast
	{name: "Aim", forms: avx2 | neon, fixed: true},
	{name: "MatchBeam", forms: avx2 | neon, resumes: "out, e, cells[:min(len(cells), maxRuns)], b"},
	{name: "Intersect", forms: avx2 | neon, size: "len(slots)"},

	// nearest
	{name: "ListNearCells", forms: avx2, fixed: true},
	{name: "Estimate", forms: avx2 | neon, resumes: "out, e, cells[:min(len(cells), maxRuns)], limit"},
	{name: "Cutoff", forms: avx2 | neon, fixed: true},
	{name: "Select", forms: avx2 | neon, fixed: true},
	{name: "Measure", forms: avx2 | neon, size: "len(slots)"},
	{name: "Order", forms: avx2, size: "len(results)", least: "MinOrder", most: "MaxOrder"},

	// tree
	{name: "WeighCuts", forms: avx2 | neon, size: "len(boxes)/step"},
	{name: "Descend", forms: avx2 | neon, resumes: "d, nodes, items"},
	{name: "DescendEach", forms: avx2 | neon, size: "len(casts)", least: "1"},
	{name: "GatherItems", forms: avx2 | neon, size: "min(len(items), to-from+Fanout)", least: "Fanout"},
	{name: "Gather", forms: avx2 | neon, resumes: "d, nodes, items"},
	{name: "Prefetch", forms: avx2, size: "len(slots)"},

	// chunks
	{name: "LocateChunks", forms: avx2 | neon, size: "len(proxies)", part: "x[i:j], y[i:j], z[i:j], proxies[i:j], width", eights: true},

	// particles
	{name: "BoundParticles", forms: avx2, size: "len(points)", part: "box, points[i:j]", eights: true},
	{name: "LocateParticles", forms: avx2, size: "len(points)", part: "buckets[i:j], points[i:j], t", eights: true},
	{name: "GatherParticles", forms: avx2 | neon, size: "len(runs) + count/particlesPerElement"},
	{name: "ListNeighbors", forms: avx2 | neon, size: "len(ends) * (1 + s.Count/particlesPerElement)"},
	{name: "PairNeighbors", forms: avx2 | neon, size: "len(lists) + len(out)/particlesPerElement"},
}

// A pass says which vector forms a method of kernel.Portable has, and what keeps a
// call of them short. The scheduler cannot interrupt assembly, so every pass must set
// exactly one of fixed, size and resumes. The strings are Go code, in which the
// method's parameters are in scope.
type pass struct {
	name  string
	forms form

	// fixed says that the types of the arguments limit the work, as an array does.
	fixed bool

	// size is the number of elements in a call, each of which takes a bounded time. The
	// assembly gets from least to most of them; by default, from none to MaxElements.
	// Any other call goes to the portable pass, unless part is set.
	size, least, most string
	// part is the arguments for only the elements from i up to j. A call that is too
	// large is then made in parts. If the pass returns a count, the parts add to it.
	part string
	// eights says that the AVX2 form takes only a multiple of eight elements. The portable
	// pass gets the rest, so part must be set.
	eights bool

	// resumes is for a pass that may stop early and tell its caller where to go on. It is
	// the arguments, cut down to what one call may take. The assembly must also count
	// the steps of its inner loop, if the data decides how many there are.
	resumes string
}

// A form is a set of instruction sets.
type form int

const (
	avx2 form = 1 << iota
	neon
)
