// Package testkit is the home of what tests and benchmarks share: gen draws awkward inputs,
// oracle gives the answers of a plain scan, and scenes makes the workloads that are timed.
package testkit
