"""How the explorer behaves on a terminal: first frame, keystrokes, idling, bytes a move, and hang-ups.

Usage: FIRTH_DATA=FOLDER python3 benches/explorer.py
       python3 benches/explorer.py --atlas [ROWS | MODEL]

Each time is from a write to the pseudo-terminal until the expected text has been read back. The peer for the
first frame and for a keystroke is `cat` on the same kind of terminal, which is the floor for any program.

With --atlas it pans and zooms `map --all` at 120 by 36: of a model, or of so many made-up rows in nested groups
(a million unless told), whose atlas is worked out once and kept.
"""

from __future__ import annotations

import fcntl
import os
import random
import re
import select
import signal
import statistics
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Sequence
from pathlib import Path

import harness

RUNS = 15
ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]|\s")


class Terminal:
    """A process on a pseudo-terminal. Unless it `controls` the terminal, no SIGHUP reaches it."""

    def __init__(self, command: Sequence[str | Path], controls: bool = True, size: tuple[int, int] = (80, 24)) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={"TERM": "xterm-256color", "XDG_STATE_HOME": str(harness.scratch().resolve() / "state")},
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if controls else None,
        )
        os.close(slave)

    def until(self, text: str, keys: str = "") -> float:
        """Types, and gives the seconds until some text is written, spaces and escape sequences apart."""
        start, seen = time.perf_counter(), b""
        os.write(self.master, keys.encode())
        while text.replace(" ", "").encode() not in ESCAPES.sub(b"", seen):
            if not select.select([self.master], [], [], 120)[0]:
                raise TimeoutError(f"never saw {text!r}")
            seen += os.read(self.master, 1 << 16)
        return time.perf_counter() - start

    def written(self, seconds: float, keys: str = "") -> int:
        """Types, and gives the number of bytes written in some seconds."""
        os.write(self.master, keys.encode())
        deadline, total = time.perf_counter() + seconds, 0
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self.master], [], [], left)[0]:
                total += len(os.read(self.master, 1 << 16))
        return total

    def step(self, keys: str) -> tuple[float, int]:
        """Types, and gives the seconds until the next frame has been read and the bytes written until all is quiet."""
        start = time.perf_counter()
        os.write(self.master, keys.encode())
        total, seconds = 0, 0.0
        while select.select([self.master], [], [], 0.005 if total else 10)[0]:
            total += len(os.read(self.master, 1 << 16))
            seconds = time.perf_counter() - start
        return seconds, total + self.written(0.4)

    def status(self, field: str) -> int:
        """The sum over its threads of a number in /proc."""
        texts = [path.read_text() for path in Path(f"/proc/{self.process.pid}/task").glob("*/status")]
        return sum(int(number) for text in texts for number in re.findall(rf"^{field}:\s*(\d+)", text, re.MULTILINE))

    def hang_up(self) -> float:
        """Closes the terminal, and gives the seconds until the process has gone."""
        start = time.perf_counter()
        os.close(self.master)
        try:
            self.process.wait(10)
        finally:
            self.process.send_signal(signal.SIGKILL)
        return time.perf_counter() - start


def first_frame(command: Sequence[str | Path], text: str) -> float:
    terminal = Terminal(command)
    terminal.until(text)
    seconds = time.perf_counter() - terminal.started
    terminal.hang_up()
    return seconds


def keystrokes(terminal: Terminal) -> list[float]:
    """The time for each of some letters to be shown. They are ones that nothing else on screen has."""
    times = []
    for letter in "ǂǁǀ" * 10:
        terminal.written(0.1)
        times.append(terminal.until(letter, letter))
        terminal.written(0.05, "\x7f")
    return times


def row(name: str, times: Sequence[float]) -> list[str]:
    return [name, harness.duration(statistics.median(times)), harness.duration(max(times))]


def made_up_atlas(firth: Path, rows: int) -> Path:
    """A model whose rows lie in 30 groups of 30 groups of 30, in 12 dimensions, saved with its atlas."""
    model = harness.scratch() / f"nested-{rows}.firth"
    if not model.exists():
        draw = random.Random(1)
        centres = [[0.0] * 12]
        for spread in (1.0, 0.5, 0.25):
            centres = [[draw.gauss(mean, spread) for mean in centre] for centre in centres for _ in range(30)]
        source = model.with_suffix(".bin")
        with source.open("wb") as file:
            file.write(f"{rows} 12\n".encode())
            for number in range(rows):
                vector = [draw.gauss(mean, 0.2) for mean in draw.choice(centres)]
                file.write(f"row{number} ".encode() + struct.pack("<12f", *vector) + b"\n")
        harness.log("working out the atlas")
        harness.run([firth, source, "save", model, "--atlas"])
        source.unlink()
    return model


def atlas(which: str) -> None:
    firth = harness.firth()
    model = made_up_atlas(firth, int(which)) if which.isdigit() else which
    terminal = Terminal([firth, model, "-i", "map", "--all"], size=(120, 36))
    terminal.until("trustworthiness")
    opening = time.perf_counter() - terminal.started
    terminal.written(2)
    steps: dict[str, list[tuple[float, int]]] = {"Zoom": [], "Pan": [], "Move the cursor": []}
    for _ in range(8):
        steps["Zoom"].append(terminal.step("+"))
        steps["Move the cursor"] += [terminal.step(key) for key in "lkhj"]
        terminal.step("z")
        steps["Pan"] += [terminal.step(key) for key in "lkhj"]
        terminal.step("z")
    steps["Zoom"] += [terminal.step("-") for _ in range(8)]
    terminal.hang_up()
    rows = []
    for name, taken in steps.items():
        sizes = [size for _, size in taken]
        rows.append(
            [*row(name, [seconds for seconds, _ in taken]), f"{statistics.median(sizes):,.0f}", f"{max(sizes):,}"]
        )
    print(
        harness.machine(), harness.table(["", "Median", "Worst", "Bytes", "Most bytes"], rows), sep="\n\n", end="\n\n"
    )
    print(f"The atlas was on screen {harness.duration(opening)} after the start.")


def main() -> None:
    firth, glove, corpus = harness.firth(), harness.data("glove-100d.txt"), harness.data("wiki-10m.txt")
    rows = [
        row("First output of `echo`", [first_frame(["/bin/echo", "Search"], "Search") for _ in range(RUNS)]),
        row("First frame", [first_frame([firth], "Search") for _ in range(RUNS)]),
        row("First frame with the sample's atlas", [first_frame([firth], "lie close together") for _ in range(RUNS)]),
    ]
    terminal = Terminal(["/bin/cat"])
    rows.append(row("A keystroke in `cat`", keystrokes(terminal)))
    terminal.hang_up()

    terminal = Terminal([firth, glove])
    terminal.until("Search")
    rows.append(row("A keystroke while 341,479 words load", [terminal.until("ǂ", "ǂ")]))
    terminal.until("things to try", "\x7f")
    rows.append(row("A keystroke in Search on those words", keystrokes(terminal)))
    terminal.until("left", f":train {corpus} --epochs 50\r")
    terminal.until("Search", "1/")
    rows.append(row("The same while training on every core", keystrokes(terminal)))
    terminal.hang_up()

    terminal = Terminal([firth, "-i", "neighbours", "frog"])
    terminal.until("cosine")
    terminal.written(1)
    moves = [terminal.written(0.1, "j") for _ in range(40)]
    before = terminal.status("voluntary_ctxt_switches")
    idle = terminal.written(5)
    wakings = terminal.status("voluntary_ctxt_switches") - before
    rows.append(row("Exit after a hang-up", [terminal.hang_up()]))
    terminal = Terminal([firth], controls=False)
    terminal.until("things to try")
    rows.append(row("The same with no SIGHUP", [terminal.hang_up()]))

    print(harness.machine(), harness.table(["", "Median", "Worst"], rows), sep="\n\n", end="\n\n")
    print(f"A move in Neighbours writes {statistics.median(moves):,.0f} bytes, and {max(moves):,} at worst.")
    print(f"Idle for 5 s, it writes {idle} bytes and its threads wake {wakings} times.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--atlas"]:
        atlas(sys.argv[2] if sys.argv[2:] else "1000000")
    else:
        main()
