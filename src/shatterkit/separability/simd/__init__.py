"""What the counting and listing kernels are built on: eight floats at a time, and residues held in them."""
