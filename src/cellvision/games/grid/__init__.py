"""Any rectangular grid, with the user's own labels and solver."""
