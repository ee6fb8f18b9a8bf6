"""How long `search` takes to find words in a collection's texts, beside grep on the same texts.

Usage: FIRTH_DATA=FOLDER python3 benches/searching.py [ROWS]

The rows, a million by default, are pieces of 80 words from wikipedia.txt, repeated as needed. Search does not read the
vectors, so those have 8 numbers. It fails unless firth counts as many rows as grep does.
"""

from __future__ import annotations

import itertools
import json
import os
import random
import select
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import explorer
import harness

RUNS = 5
QUIET_SECONDS = 3
WORDS_IN_A_ROW = 80
PATTERNS = ["lincoln", "the", "th", "zzyzx"]


def pieces() -> Iterator[str]:
    """The corpus in pieces, over and over."""
    while True:
        with harness.data("wikipedia.txt").open(encoding="utf-8") as corpus:
            words = (word for line in corpus for word in line.split())
            while piece := list(itertools.islice(words, WORDS_IN_A_ROW)):
                yield " ".join(piece)


def generate(firth: Path, rows: int) -> tuple[Path, Path]:
    """The collection, and a file with one of its texts on each line."""
    model, texts, table = (harness.scratch() / f"searching-{rows}.{suffix}" for suffix in ("firth", "txt", "jsonl"))
    if not model.exists():
        numbers = random.Random(0)
        with texts.open("w", encoding="utf-8") as plain, table.open("w", encoding="utf-8") as lines:
            for row, text in enumerate(itertools.islice(pieces(), rows)):
                vector = [round(numbers.random(), 3) for _ in range(8)]
                print(json.dumps({"id": f"row-{row}", "text": text, "vector": vector}), file=lines)
                print(text, file=plain)
        harness.run([firth, table, "save", model])
        table.unlink()
    return model, texts


def answered(terminal: explorer.Terminal, pattern: str) -> float:
    """The seconds from pasting a pattern into the empty field until the screen last changes."""
    terminal.written(0.5, "\x15")
    start = last = time.perf_counter()
    os.write(terminal.master, f"\x1b[200~{pattern}\x1b[201~".encode())
    while select.select([terminal.master], [], [], QUIET_SECONDS)[0]:
        os.read(terminal.master, 1 << 16)
        last = time.perf_counter()
    return last - start


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    firth = harness.firth()
    model, texts = generate(firth, rows)
    terminal = explorer.Terminal([firth, model])
    terminal.until("things to try")
    table = []
    for pattern in PATTERNS:
        # grep exits with 1 if it finds nothing, as firth does.
        grep: harness.Command = ["sh", "-c", 'grep -icF "$0" "$1" || true', pattern, texts]
        search: harness.Command = ["sh", "-c", '"$0" "$1" search "$2" --format json || true', firth, model, pattern]
        theirs = harness.median(harness.run(grep, env={"LC_ALL": "C.UTF-8"}) for _ in range(RUNS))
        ours = harness.median(harness.run(search) for _ in range(RUNS))
        matches = json.loads(ours.output)["summary"]["matches"] if ours.output else 0
        if matches != int(theirs.output):
            sys.exit(f"firth finds {pattern} in {matches} rows, and grep in {theirs.output.strip()}")
        typed = [answered(terminal, pattern) for _ in range(RUNS)]
        times = [sorted(typed)[RUNS // 2], ours.seconds, theirs.seconds]
        table.append([f"`{pattern}`", f"{matches:,}", *map(harness.duration, times)])
    terminal.hang_up()
    print(
        harness.machine(), f"{rows:,} rows, {harness.megabytes(texts.stat().st_size)} of text", sep="\n\n", end="\n\n"
    )
    print(harness.table(["Pattern", "Rows", "In the explorer", "`search`", "`grep -icF`"], table))


if __name__ == "__main__":
    main()
