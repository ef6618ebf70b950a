"""A minefield whose layout we chose, and what a game must show after our clicks."""

import random
from itertools import product


class Field:
    def __init__(self, shape, mines, digits, seed):
        """Lay `mines` so that each of `digits` occurs, as far as the mines last, and the first click opens an area."""
        self.shape, self.random = shape, random.Random(seed)
        self.cells = list(product(*map(range, shape)))
        self.start = (shape[0] // 2, shape[1] // 2)
        self.mines, self.planted, self.opened, self.marks, self.hit = set(), [], set(), {}, None
        settled = {self.start, *self.around(self.start)}
        for digit in digits:
            sites = [c for c in self.cells if len(self.around(c)) == 8 and settled.isdisjoint([c, *self.around(c)])]
            if sites and len(self.mines) + digit <= mines:
                site = self.random.choice(sites)
                self.mines.update(self.random.sample(self.around(site), digit))
                self.planted.append(site)
                settled.update([site, *self.around(site)])
        self.mines.update(self.random.sample([c for c in self.cells if c not in settled], mines - len(self.mines)))

    def around(self, cell):
        near = product(*(range(max(v - 1, 0), min(v + 2, limit)) for v, limit in zip(cell, self.shape, strict=True)))
        return [other for other in near if other != cell]

    def count(self, cell):
        return len(self.mines.intersection(self.around(cell)))

    def open(self, cell):
        queue = [cell]
        while queue:
            if (cell := queue.pop()) not in self.opened:
                self.opened.add(cell)
                queue += [] if self.count(cell) else self.around(cell)

    def covered(self, *, mined):
        """The unmarked covered cells with or without a mine, shuffled, those beside an open cell first."""
        cells = [c for c in self.cells if (c in self.mines) == mined and c not in self.opened and c not in self.marks]
        self.random.shuffle(cells)
        return sorted(cells, key=lambda cell: self.opened.isdisjoint(self.around(cell)))

    def label(self, cell):
        """A cell's label in play, or after a loss that shows the mines and the wrong flags."""
        mark = self.marks.get(cell)
        if cell in self.opened:
            return str(self.count(cell))
        if cell == self.hit:
            return "exploded"
        if self.hit and cell in self.mines and not mark:
            return "mine"
        if self.hit and cell not in self.mines and mark == "flag":
            return "wrong_flag"
        return mark or "hidden"
