"""A large collection, beside pyarrow with NumPy and beside faiss's flat index.

    python3 benches/rows.py [--rows N] [--repeats N]

The rows have an id, a text of about 300 bytes, a source, a year and 384 dimensions. They are written once into the
scratch folder, by pyarrow with its defaults, which make one row group, and again in groups of 10,000. With the .firth
file that is 5.5 GB for a million rows. Loads are whole processes, with the file in the page cache.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import explorer
import harness
from harness import Run, duration, megabytes

PEER = Path(__file__).with_name("rows_peer.py")
DIMENSIONS = 384
QUERIES = 50
GROUP_ROWS = 10_000

#: How many queries under one condition scan every row.
WHOLE_SCANS = 8

#: Each condition, with the least year that it admits and whether it asks for one source.
CONDITIONS = {"source = 'wiki' and year >= 1960": (1960, True), "year >= 1910": (1910, False)}

Row = Sequence[str]
Ranking = list[tuple[str, float]]


@dataclass(frozen=True)
class Bench:
    """The programs and the settings of one run."""

    firth: Path
    python: Path
    rows: int
    repeats: int

    def parquet(self, group_rows: int = 0) -> Path:
        """The generated table, made if it is not there."""
        path = harness.scratch() / f"rows-{self.rows}-{group_rows}.parquet"
        if not path.exists():
            harness.log(f"writing {path.name}")
            harness.run([self.python, PEER, "generate", path, str(self.rows), str(DIMENSIONS), str(group_rows)])
        return path

    def native(self) -> Path:
        """The same as a .firth file, saved afresh by this firth."""
        path = self.parquet().with_suffix(".firth")
        harness.run([self.firth, self.parquet(), "save", path, "--force"])
        return path

    def ids(self) -> list[str]:
        """Rows to ask about."""
        return [f"doc-{row}" for row in range(0, self.rows, self.rows // QUERIES)]

    def timed(self, command: harness.Command) -> Run:
        """The median of several runs, after one that warms the cache."""
        return harness.median([harness.run(command) for _ in range(self.repeats + 1)][1:])

    def load(self, name: str, path: Path, data_bytes: int) -> Row:
        """From start to first answer."""
        row = self.ids()[1]
        run = self.timed([self.firth, path, "neighbours", f"#{row}", "--format", "json"])
        peer = self.timed([self.python, PEER, "load", path, row])
        check_agreement([ranking(run.output)], [json.loads(peer.output)])
        memory = f"{megabytes(run.peak_bytes)}, {run.peak_bytes / data_bytes:.2f} times the data"
        times = (duration(run.seconds), duration(peer.seconds), f"{peer.seconds / run.seconds:.1f}")
        return (name, *times, memory, megabytes(peer.peak_bytes))

    def first_screen(self, native: Path) -> Row:
        """From start until the explorer shows the rows, and the first one's columns."""
        seconds = statistics.median(explorer.first_frame([self.firth, native], "year") for _ in range(self.repeats))
        return (".firth, to the explorer's first screen", duration(seconds), "", "", "", "")

    def filtered(self, native: Path, condition: str) -> list[Row]:
        """A query with a condition, against faiss with a selector that is already built."""
        options = ["--where", condition, "--format", "json"]
        command: harness.Command = [self.firth, native, "neighbours", "-", *options]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as child:
            assert child.stdin and child.stdout
            times, answers = [], []
            for row in self.ids():
                start = time.perf_counter()
                print(f"#{row}", file=child.stdin)
                line = child.stdout.readline()
                times.append(time.perf_counter() - start)
                answers.append(ranking(line))
        year, is_one_source = CONDITIONS[condition]
        source = "wiki" if is_one_source else ""
        peer = json.loads(
            harness.run([self.python, PEER, "faiss", self.parquet(), str(year), source, *self.ids()]).output
        )
        check_agreement(answers, peer["rankings"])
        whole = self.timed([self.firth, native, "neighbours", f"#{self.ids()[1]}", *options])
        cases = {
            f"`{condition}`, {peer['share']:.0%} of the rows, once open": statistics.median(times),
            f"Only the first {WHOLE_SCANS} such queries": statistics.median(times[:WHOLE_SCANS]),
        }
        rows: list[Row] = [
            (name, duration(seconds), duration(peer["seconds"]), f"{peer['seconds'] / seconds:.1f}", "", "")
            for name, seconds in cases.items()
        ]
        return [*rows, ("One, as a whole process", duration(whole.seconds), "", "", megabytes(whole.peak_bytes), "")]


def ranking(answer: str) -> Ranking:
    """The ids and cosines of one line of firth's JSON."""
    return [(row["id"], row["cosine"]) for row in json.loads(answer)["rows"]]


def check_agreement(ours: list[Ranking], theirs: list[Ranking]) -> None:
    """Speed counts only if the answers are the same. Rows may swap where f32 cannot tell them apart."""
    for mine, other in zip(ours, theirs, strict=True):
        if any(abs(a - b) > 1e-5 for (_, a), (_, b) in zip(mine[:10], other, strict=True)):
            raise SystemExit(f"firth and its peer disagree:\n{mine}\n{other}")


def main() -> None:
    """Run every case and print their table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    bench = Bench(harness.firth(), harness.peers("pyarrow", "faiss-cpu"), options.rows, options.repeats)

    matrix_bytes = 4 * options.rows * DIMENSIONS
    text_bytes = int(harness.run([bench.python, PEER, "text-bytes", bench.parquet()]).output)
    harness.log("timing Parquet")
    rows = [
        bench.load("Parquet in one row group, to the first answer", bench.parquet(), matrix_bytes + text_bytes),
        bench.load(f"The same in groups of {GROUP_ROWS:,}", bench.parquet(GROUP_ROWS), matrix_bytes + text_bytes),
    ]
    harness.log("timing .firth")
    native = bench.native()
    rows.append(bench.first_screen(native))
    for condition in CONDITIONS:
        rows.extend(bench.filtered(native, condition))
    sizes = f"{megabytes(matrix_bytes)} of f32 and {megabytes(text_bytes)} of text"
    print(f"{options.rows:,} × {DIMENSIONS}, which is {sizes}; {harness.machine()}\n")
    print(harness.table(("Case", "firth", "Peer", "Times as fast", "firth's peak", "Peer's peak"), rows))


if __name__ == "__main__":
    main()
