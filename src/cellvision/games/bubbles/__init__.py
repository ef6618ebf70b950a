"""Bubble shooters."""
