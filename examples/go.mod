module github.com/spatial/spatial/examples

go 1.24.0

require (
	github.com/go-gl/mathgl v1.2.0
	github.com/spatial/spatial v0.0.0
	golang.org/x/image v0.36.0
	golang.org/x/text v0.34.0
)

require golang.org/x/sys v0.41.0 // indirect

replace github.com/spatial/spatial => ../
