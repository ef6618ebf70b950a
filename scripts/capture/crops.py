"""Cut a dataset from the screenshots that screenshots.py took.

uv run scripts/capture/crops.py SCREENSHOTS NEW_FOLDER
"""

import json
import re
import sys
from itertools import groupby
from pathlib import Path

import numpy as np

from cellvision import pictures
from cellvision.classify.dataset import Dataset
from cellvision.classify.looks import varied
from cellvision.geometry.lattice import Lattice

EACH = 3  # the most crops of a label from one game, whose screenshots all repeat the same tiles
DIFFERENT = 3.0  # levels by which they must differ


def session_of(path):
    return path.parent, re.sub(r"-(fresh|mid|lost|won|hover-\w+)$", "", path.stem)


def cells_of(path):
    board = json.loads(path.read_text())
    crops = Lattice(np.array(board["xs"]), np.array(board["ys"])).cut(pictures.load(path.with_name(board["image"])))
    names = [f"{board['skin']}__{path.stem}__r{r}c{c}" for r, c in np.ndindex(np.shape(board["cells"]))]
    return crops, np.ravel(board["cells"]), np.array(names)


def main(screenshots, out):
    chosen = {}
    for _, paths in groupby(sorted(Path(screenshots).glob("*/*.json"), key=lambda p: (session_of(p), p)), session_of):
        crops, labels, names = map(np.concatenate, zip(*map(cells_of, paths), strict=True))
        for label in sorted(set(labels) - {"?"}):
            own = np.flatnonzero(labels == label)
            for index in own[varied(crops[own], EACH, DIFFERENT)]:
                chosen.setdefault(crops[index].tobytes(), (crops[index], label, names[index]))
    data = Dataset(*map(np.array, zip(*chosen.values(), strict=True)))
    print(data, "in", data.save(out))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
