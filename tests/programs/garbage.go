// Keeps the collector busy, which runs on the runtime's own stack.
package main

type node struct{ left, right *node }

var kept *node

func tree(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	return &node{tree(depth - 1), tree(depth - 1)}
}

func main() {
	for i := 0; i < 4; i++ {
		kept = tree(18)
	}
}
