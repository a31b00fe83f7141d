"""Finite set systems in packed bits: traces, VC dimension and Sauer's lemma."""
