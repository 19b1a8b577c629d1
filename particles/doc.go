// Package particles finds the points that lie within one radius of each other, in open
// or wrap-around space. It suits flocks, fluids and molecules. For objects that have
// sizes of their own, and for rays and other queries, use package hashgrid.
//
// Call [Cloud.Rebuild] at each tick. Then take every pair once with [Cloud.AppendPairs],
// or the neighbors of each point with [Cloud.Fill]. Both give what a scan with
// [Cloud.Near] would, in an order that depends only on the points, the radius and the
// period. There are no bounds to give, and memory follows the points and the results.
package particles
