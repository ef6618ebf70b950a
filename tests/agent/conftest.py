import pytest
from fake_desktop import FakeDesktop
from toy_mines import Mines


@pytest.fixture
def desktop():
    return FakeDesktop()


@pytest.fixture
def game():
    """A deal that takes a few batches of clicks, and no guess."""
    return Mines(mines=9, seed=13)


@pytest.fixture
def window(desktop, game):
    return desktop.show(game)
