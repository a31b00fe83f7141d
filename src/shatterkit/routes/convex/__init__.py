"""Convex sets, polygons and Voronoi cells."""
