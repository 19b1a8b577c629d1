// Package benchmarks times every entry point of the grid, and real meshes, for
// "make bench". The programs under cmd compare the library with its peers and
// chart the result. It is a module of its own, so that no peer enters a user's build.
package benchmarks
