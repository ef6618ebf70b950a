"""EXAPUNKS solitaire."""
