"""An exact shattering engine."""
