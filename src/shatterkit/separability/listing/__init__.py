"""Listing the chambers of a central arrangement of hyperplanes, exactly.

`chambers` picks the route and streams the rows. `bases` is the algorithm, in Python's own integers. `descent` is
the same as a compiled kernel, which takes its signs from `filtered` floats and, in doubt, from exact `residues`.
"""

from shatterkit.separability.listing.chambers import chamber_blocks

__all__ = ["chamber_blocks"]
