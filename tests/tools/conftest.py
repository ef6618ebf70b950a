import io
import sys
import tempfile
from dataclasses import dataclass

import pytest

from cellvision.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def refusal(self):
        """The one line of a command that was defeated."""
        assert self.status == 1, self.err
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in an empty folder, with no display and no saved skins."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("CELLVISION_SKINS", str(tmp_path / "saved"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(*words, typed=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        with pytest.raises(SystemExit) as ending:
            main([str(word) for word in words])
        return Run(ending.value.code or 0, *capsys.readouterr())

    return run
