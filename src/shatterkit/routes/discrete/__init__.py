"""Classes on the cube {0,1}^d, subsets by their size, and monotone sets."""
