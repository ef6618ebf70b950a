"""`--solver FILE.py:FUNCTION`."""

import sys

import pytest

from cellvision import CellVisionError
from cellvision.agent.solvers import load_solver


@pytest.fixture
def bot(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path / "bot.py"


def test_a_solver_may_import_its_neighbours_print_and_yield(bot, capsys):
    bot.with_name("bots_helper.py").write_text("KEY = 'up'")
    bot.write_text("import bots_helper\ndef go(board):\n    print('hm')\n    yield {'key': bots_helper.KEY}")
    assert load_solver(f"{bot}:go")(None) == [{"key": "up"}]
    assert capsys.readouterr() == ("", "hm\n")


@pytest.mark.parametrize(
    ("code", "ending", "cause"),
    [
        ("", "", "FILE.py:FUNCTION"),
        ("", "x:go", "does not exist"),
        ("go = 1", ":go", "no function go"),
        ("def go(:", ":go", "SyntaxError"),
        ("def go(board):\n    return 1 / 0", ":go", "bot.py, line 2: ZeroDivisionError"),
    ],
)
def test_a_broken_solver_gets_one_line(bot, code, ending, cause):
    bot.write_text(code)
    with pytest.raises(CellVisionError, match=cause):
        load_solver(f"{bot}{ending}")(None)
