"""Minesweeper tiles drawn in random styles, to train on."""
