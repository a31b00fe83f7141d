"""Thresholds, intervals, boxes and cubes."""
