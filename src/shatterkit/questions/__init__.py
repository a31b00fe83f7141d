"""Questions about a class on given points, each with its answer type."""
