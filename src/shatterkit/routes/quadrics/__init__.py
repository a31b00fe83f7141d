"""Ellipsoids, and balls of a free or a fixed radius."""
