package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/obj"
)

// maxCorners keeps the cutting of one face quick, since its time can grow as the
// cube of the corners.
const maxCorners = 1000

func readTriangles(name string) ([]triangle, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mesh, err := obj.ReadMesh(name, file)
	if err != nil {
		return nil, err
	}
	var triangles []triangle
	var corners []geom.Vec3
	for face := range mesh.Len() {
		corners = mesh.AppendFace(corners[:0], face)
		if len(corners) > maxCorners {
			return nil, fmt.Errorf("%s: face %d has %d corners, and the limit is %d: export the level as triangles", name, face+1, len(corners), maxCorners)
		}
		triangles = appendPolygon(triangles, corners)
	}
	return triangles, nil
}

// appendPolygon cuts a polygon into triangles by ear clipping, and uses up
// corners. A fan from one corner would be simpler, but would wall up the doorway
// of a concave face.
func appendPolygon(dst []triangle, corners []geom.Vec3) []triangle {
	var normal vec
	for i := 2; i < len(corners); i++ {
		normal = normal.add(turn(corners[0], corners[i-1], corners[i]))
	}
	for len(corners) >= 3 {
		tip := findEar(corners, normal)
		dst = append(dst, cornerAt(corners, tip))
		corners = slices.Delete(corners, tip, tip+1)
	}
	return dst
}

// findEar returns a convex corner whose triangle holds no other corner. A polygon
// that crosses itself or has no area may have none, and then any corner will do.
func findEar(corners []geom.Vec3, normal vec) int {
	for tip := range corners {
		t := cornerAt(corners, tip)
		holds := func(p geom.Vec3) bool {
			return !slices.Contains(t[:], p) &&
				turn(t[0], t[1], p).dot(normal) >= 0 && turn(t[1], t[2], p).dot(normal) >= 0 && turn(t[2], t[0], p).dot(normal) >= 0
		}
		if turn(t[0], t[1], t[2]).dot(normal) > 0 && !slices.ContainsFunc(corners, holds) {
			return tip
		}
	}
	return 0
}

// cornerAt returns the triangle of a corner and its two neighbors.
func cornerAt(corners []geom.Vec3, i int) triangle {
	n := len(corners)
	return triangle{corners[(i+n-1)%n], corners[i], corners[(i+1)%n]}
}

// turn returns the normal of the triangle abc, with twice its area as the length.
func turn(a, b, c geom.Vec3) vec { return widen(b).sub(widen(a)).cross(widen(c).sub(widen(a))) }
