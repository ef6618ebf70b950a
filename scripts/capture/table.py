"""A private X display with one game on it."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from Xlib import X, display
from Xlib.ext import xtest

SCREEN = (2200, 1400)
MARGIN = 40  # of desktop around the window
PATIENCE = 30.0


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise RuntimeError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return result


class Table(contextlib.ExitStack):
    def __enter__(self):
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.env = {"PATH": os.environ["PATH"] + ":/usr/games", "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.env |= {"XDG_RUNTIME_DIR": str(self.home), "GSETTINGS_BACKEND": "keyfile", "NO_AT_BRIDGE": "1"}
        screen = "{}x{}x24".format(*SCREEN)
        server = self.start(["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp"], subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.display = display.Display(self.env["DISPLAY"])
        self.callback(self.display.close)
        self.start(["openbox"])
        wait_for(lambda: "Openbox" in self.run("wmctrl", "-m"), "the window manager")
        return self

    def start(self, command, stdout=subprocess.DEVNULL, **env):
        process = subprocess.Popen(
            command, env=self.env | env, stdout=stdout, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self.callback(process.wait)
        self.callback(os.killpg, process.pid, signal.SIGTERM)
        return process

    def run(self, *command):
        return subprocess.run(list(map(str, command)), env=self.env, capture_output=True, text=True).stdout

    def place(self, title, size, corner=(MARGIN, MARGIN)):
        """Wait for a window, move it, resize it if `size` is given, and return its inside as (x, y, width, height)."""

        def found():
            windows = [line.split(None, 3) for line in self.run("wmctrl", "-l").splitlines()]
            return next((fields[0] for fields in windows if fields[-1] == title), None)

        window = wait_for(found, title)
        self.still((0, 0, *SCREEN))
        self.run("wmctrl", "-ir", window, "-e", "0,{},{},{},{}".format(*corner, *(size or (-1, -1))))
        self.still((0, 0, *SCREEN))
        inside = self.display.create_resource_object("window", int(window, 16))
        origin, geometry = self.display.screen().root.translate_coords(inside, 0, 0), inside.get_geometry()
        return origin.x, origin.y, geometry.width, geometry.height

    def grab(self, box):
        x, y, width, height = map(int, box)
        data = b"".join(  # in strips, as python-xlib slows down on long replies
            self.display.screen().root.get_image(x, y + top, width, min(32, height - top), X.ZPixmap, 0xFFFFFF).data
            for top in range(0, height, 32)
        )
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., :3].copy()

    def still(self, box, seconds=0.7):
        after = self.grab(box)
        while True:
            time.sleep(seconds)
            before, after = after, self.grab(box)
            if (before != after).any(axis=2).mean() < 1e-4:
                return

    def point(self, x, y):
        xtest.fake_input(self.display, X.MotionNotify, x=int(x), y=int(y))
        self.display.sync()
        time.sleep(0.04)

    def click(self, x, y, button):
        """Click, and wait until the game has drawn the result."""
        self.point(x, y)
        spot = (x - 6, y - 6, 12, 12)
        before = self.grab(spot)
        for event in (X.ButtonPress, X.ButtonRelease):
            xtest.fake_input(self.display, event, button)
        self.display.sync()
        deadline = time.monotonic() + 1  # some empty cells look covered at their centre
        wait_for(lambda: (self.grab(spot) != before).any() or time.monotonic() > deadline, "the click")
        time.sleep(0.04)
