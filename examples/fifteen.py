"""A bot by keys for the fifteen puzzle (sgt-fifteen). Tiles are labelled 1 to 15, and the hole `gap`."""

from collections import deque

# An arrow slides a tile into the gap, so the gap goes the other way.
KEYS = {"up": (1, 0), "down": (-1, 0), "left": (0, 1), "right": (0, -1)}
STAGES = ("1 2", "3 4", "5 6", "7 8", "9 13", "10 14", "11 12 15")


def solve(board):
    """Bring the next few tiles home by the shortest way that leaves the earlier ones alone."""
    place = {label: (r, c) for r, row in enumerate(board.cells) for c, label in enumerate(row)}
    free = set(place.values())
    for tiles in map(str.split, STAGES):
        homes = tuple(divmod(int(tile) - 1, 4) for tile in tiles)
        if keys := route(place["gap"], tuple(place[tile] for tile in tiles), homes, free):
            return [{"action": "key", "key": key} for key in keys]
        free -= set(homes)
    return "won"


def route(gap, tiles, homes, free):
    waiting, seen = deque([(gap, tiles, [])]), {(gap, tiles)}
    while waiting[0][1] != homes:
        gap, tiles, keys = waiting.popleft()
        for key, (down, across) in KEYS.items():
            hole = gap[0] + down, gap[1] + across
            state = hole, tuple(gap if tile == hole else tile for tile in tiles)
            if hole in free and state not in seen:
                seen.add(state)
                waiting.append((*state, [*keys, key]))
    return waiting[0][2]
