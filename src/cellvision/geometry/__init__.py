"""Where the cells are. Geometry only: nothing here knows a label."""
