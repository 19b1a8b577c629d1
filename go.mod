module github.com/spatial/spatial

go 1.24.0

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/image v0.36.0
	golang.org/x/sys v0.41.0
	golang.org/x/text v0.34.0
	pgregory.net/rapid v1.2.0
)
