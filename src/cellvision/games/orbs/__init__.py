"""Orb grids: Puzzle & Dragons and match-3 gem games."""
