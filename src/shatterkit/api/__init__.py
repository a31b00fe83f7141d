"""The public functions: each turns strings and arrays into objects, and calls down."""
