"""Plumbing under every layer: time limits, progress, compilation and whole files."""
