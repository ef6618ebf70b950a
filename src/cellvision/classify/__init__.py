"""What the cells are: features, classifiers, skins and datasets. Knows no game."""
