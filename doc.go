// Package spatial finds which boxes overlap and what lies in a region, along a
// ray or nearby.
package spatial
