"""The graph of neighbours and what rests on it: UMAP beside umap-learn, a million rows, duplicates and changes.

Usage: FIRTH_DATA=FOLDER python3 benches/atlas.py [glove | million [ROWS] | changes [WORDS] | --million-file [ROWS]]

firth is timed as a whole process, reading and writing included. umap-learn is timed on its `fit` alone. NumPy judges
every picture and every list of duplicates. `--million-file` only makes the invented rows, and prints their path.
"""

from __future__ import annotations

import itertools
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import harness
from explorer import Terminal

WORDS = 100_000
ROWS = 1_000_000
ROW_BYTES = 384 * 4
ABOVE = "0.95"


def peer(*arguments: str | Path, stdin: str = "") -> dict[str, float]:
    python = harness.peers("scikit-learn", "umap-learn")
    output = harness.run([python, Path(__file__).with_name("atlas_peer.py"), *arguments], stdin=stdin).output
    figures: dict[str, float] = json.loads(output or "{}")
    return figures


def invented(rows: int) -> Path:
    path = harness.scratch() / f"topics-{rows}.npy"
    if not path.exists():
        harness.log(f"making {path.name}")
        peer("make", path.with_suffix(".part"), str(rows))
        path.with_suffix(".part").rename(path)
    return path


def first_words(count: int) -> Path:
    path = harness.scratch() / f"glove-{count}.txt"
    with harness.data("glove-100d.txt").open("rb") as whole, path.open("wb") as part:
        part.writelines(itertools.islice(whole, count))
    return path


def duplicates(model: Path) -> str:
    harness.log("duplicates")
    run = harness.run([harness.firth(), model, "duplicates", "--above", ABOVE, "--format", "json"])
    judged = peer("pairs", model, ABOVE, stdin=run.output)
    recall = json.loads(run.output)["summary"]["recall"] or 1
    return (
        f"duplicates: {harness.duration(run.seconds)}, from a graph with recall {recall:.3f}. "
        f"Of {judged['exact']:,} pairs above {ABOVE} that an exact search from {judged['searched']:,} rows finds, "
        f"{judged['found']:,} share a group. {judged['below']} of its links are below."
    )


def glove() -> None:
    model = first_words(WORDS)
    harness.log("firth")
    ours = harness.median(harness.run([harness.firth(), model, "map", "--all", "--format", "tsv"]) for _ in range(3))
    harness.log("umap-learn")
    theirs = peer("umap", model)
    figures = {
        "firth": {"seconds": ours.seconds, **peer("trust", model, stdin=ours.output)},
        f"umap-learn {harness.PEERS['umap-learn']}": theirs,
    }
    rows = [
        [
            name,
            harness.duration(own["seconds"]),
            f"{theirs['seconds'] / own['seconds']:.1f}",
            f"{own['all']:.3f}",
            f"{own['sample']:.3f}",
        ]
        for name, own in figures.items()
    ]
    header = [f"UMAP of {WORDS:,} words", "Time", "Times as fast", "Trustworthiness", "Within the sample"]
    print(harness.table(header, rows), duplicates(model), sep="\n\n", end="\n\n")


def first_picture(model: Path) -> float:
    """The seconds from starting the explorer until the rough picture is on screen."""
    terminal = Terminal([harness.firth(), model, "-i", "map", "--all"], size=(120, 36))
    terminal.until("a rough picture")
    seconds = time.perf_counter() - terminal.started
    terminal.process.kill()
    terminal.process.wait()
    return seconds


def million(rows: int) -> None:
    model = invented(rows)
    harness.log("the first picture")
    rough = first_picture(model)
    harness.log("the whole map")
    run = harness.run([harness.firth(), model, "map", "--all", "--format", "tsv"])
    figures = [
        ["First picture in the explorer", harness.duration(rough)],
        ["`map --all`, whole process", harness.duration(run.seconds)],
        ["Peak memory", f"{harness.megabytes(run.peak_bytes)}, {run.peak_bytes / rows / ROW_BYTES:.2f} of the matrix"],
        ["Trustworthiness", f"{peer('trust', model, stdin=run.output)['all']:.3f}"],
    ]
    print(harness.table([f"{rows:,} × 384", ""], figures), duplicates(model), sep="\n\n", end="\n\n")


def changes(words: int) -> None:
    """GloVe against a noisy copy of itself. firth's note gives the error of the walks against an exact search."""
    model = first_words(words)
    noisy = model.with_suffix(".noisy.txt")
    peer("disturb", model, noisy)
    harness.log("changes")
    run = harness.run([harness.firth(), model, noisy, "changes", "--method", "neighbours", "--format", "json"])
    print(f"changes by neighbours, {words:,} words: {harness.duration(run.seconds)}", *json.loads(run.output)["notes"])


def main(arguments: list[str]) -> None:
    size = int(arguments[1]) if arguments[1:] else None
    if arguments[:1] == ["--million-file"]:
        print(invented(size or ROWS))
        return
    parts: dict[str, Callable[[], None]] = {
        "glove": glove,
        "million": lambda: million(size or ROWS),
        "changes": lambda: changes(size or 300_000),
    }
    if arguments and arguments[0] not in parts:
        sys.exit(__doc__)
    print(harness.machine(), end="\n\n")
    for name in arguments[:1] or parts:
        parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
