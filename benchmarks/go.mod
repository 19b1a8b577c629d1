module github.com/spatial/spatial/benchmarks

go 1.24.0

require github.com/spatial/spatial v0.0.0

require golang.org/x/sys v0.41.0 // indirect

replace github.com/spatial/spatial => ..
