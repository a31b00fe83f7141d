"""Exact point sets: how they are held, typed, generated and read."""
