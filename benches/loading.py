"""Opening a model and querying it, beside gensim.

    python3 benches/loading.py [CASE...] [--rows N] [--repeats N] [--no-peer]

Loads are whole processes, from start to the first answer, with the file in the page cache. The inputs are generated
once into the scratch folder; `glove` needs glove-100d.txt in $FIRTH_DATA. `scale` runs only when it is named: it
writes 9 GB, and removes them.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import explorer
import harness
from harness import Run, duration, megabytes

PEER = Path(__file__).with_name("loading_peer.py")
DIMENSIONS = 300
QUERIES = 200
LOADS = {"binary": "word2vec binary", "text": "word2vec text", "native": ".firth, and gensim's mapped format"}
CASES = (*LOADS, "query", "glove", "scale")

Row = Sequence[str]


@dataclass(frozen=True)
class Bench:
    """The programs and the settings of one run."""

    firth: Path
    python: Path
    rows: int
    repeats: int
    with_peer: bool

    def file(self, suffix: str, rows: int | None = None) -> Path:
        """The generated model in one format, made if it is not there."""
        path = harness.scratch() / f"vectors-{rows or self.rows}{suffix}"
        if not path.exists():
            harness.log(f"writing {path.name}")
            if suffix == ".firth":
                harness.run([self.firth, self.file(".bin", rows), "save", path])
            elif suffix == ".kv":
                harness.run([self.python, PEER, "convert", self.file(".bin", rows), path])
            else:
                harness.run([self.python, PEER, "generate", path, str(rows or self.rows), str(DIMENSIONS)])
        return path

    def first_words(self, model: Path) -> list[str]:
        """Words to ask about."""
        found = harness.run([self.firth, "--first", str(QUERIES), model, "vector", "--all", "--format", "json"])
        return [row["word"] for row in json.loads(found.output)["rows"] if row["word"].isalpha()]

    def timed(self, command: harness.Command) -> Run:
        """The median of several runs, after one that warms the cache."""
        return harness.median([harness.run(command) for _ in range(self.repeats + 1)][1:])

    def load(self, case: str) -> Row:
        """From start to first answer."""
        ours, theirs = {"binary": (".bin", ".bin"), "text": (".vec", ".vec"), "native": (".firth", ".kv")}[case]
        word = self.first_words(self.file(ours))[0]
        run = self.timed([self.firth, self.file(ours), "neighbours", word, "--format", "json"])
        memory = megabytes(run.peak_bytes)
        if not self.with_peer:
            return (LOADS[case], duration(run.seconds), "", "", memory, "")
        command: harness.Command = [self.python, PEER, "query", self.file(theirs), word]
        # One run of gensim's text reader is long enough to be steady.
        peer = harness.run(command) if case == "text" else self.timed(command)
        check_agreement([neighbours_in(run.output)], json.loads(peer.output)["neighbours"])
        times = (duration(run.seconds), duration(peer.seconds), f"{peer.seconds / run.seconds:.1f}")
        return (LOADS[case], *times, memory, megabytes(peer.peak_bytes))

    def query(self, name: str, model: Path) -> Row:
        """The median time from a line sent to its answer read, against that of `most_similar`."""
        words = self.first_words(model)
        command: harness.Command = [self.firth, model, "neighbours", "-", "--format", "json"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as child:
            assert child.stdin and child.stdout
            times, answers = [], []
            for word in words:
                start = time.perf_counter()
                print(word, file=child.stdin)
                line = child.stdout.readline()
                times.append(time.perf_counter() - start)
                answers.append(neighbours_in(line))
        seconds = sorted(times)[len(times) // 2]
        memory = megabytes(harness.run(command, stdin="\n".join(words)).peak_bytes)
        if not self.with_peer:
            return (name, duration(seconds), "", "", memory, "")
        peer = harness.run([self.python, PEER, "query", model, *words])
        found = json.loads(peer.output)
        check_agreement(answers, found["neighbours"])
        ratio = f"{found['seconds'] / seconds:.1f}"
        return (name, duration(seconds), duration(found["seconds"]), ratio, memory, megabytes(peer.peak_bytes))

    def scale(self) -> list[Row]:
        """firth alone, on a model of GoogleNews' size."""
        rows = 3_000_000
        binary, native = self.file(".bin", rows), self.file(".firth", rows)
        word = self.first_words(native)[0]
        commands: dict[str, harness.Command] = {
            "word2vec binary": [binary, "neighbours", word],
            ".firth": [native, "neighbours", word],
            ".firth, `search`": [native, "search", word[:4]],
        }
        runs = {name: self.timed([self.firth, *command]) for name, command in commands.items()}
        figures = [(name, run.seconds, megabytes(run.peak_bytes)) for name, run in runs.items()]
        terminal = explorer.Terminal([self.firth, native])
        opening = terminal.until("things to try") + terminal.until("nearest", "\x1b[B")
        figures.append(("the explorer's first screen, with neighbours", opening, ""))
        figures.append(("the slowest of 30 keystrokes in Search", max(explorer.keystrokes(terminal)), ""))
        terminal.hang_up()
        binary.unlink()
        native.unlink()
        return [(f"{rows:,} rows: {name}", duration(seconds), "", "", peak, "") for name, seconds, peak in figures]


def neighbours_in(answer: str) -> list[tuple[str, float]]:
    """The words and cosines of one line of firth's JSON."""
    return [(row["word"], row["cosine"]) for row in json.loads(answer)["rows"]]


def check_agreement(ours: list[list[tuple[str, float]]], theirs: list[list[tuple[str, float]]]) -> None:
    """Speed counts only if the answers are the same. Words may swap where f32 cannot tell them apart."""
    for mine, other in zip(ours, theirs, strict=True):
        if any(abs(a - b) > 1e-5 for (_, a), (_, b) in zip(mine, other, strict=True)):
            raise SystemExit(f"firth and gensim disagree:\n{mine}\n{other}")


def main() -> None:
    """Run the chosen cases and print their table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--rows", type=int, default=400_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true", help="time firth alone")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    bench = Bench(harness.firth(), harness.peers("gensim"), options.rows, options.repeats, not options.no_peer)

    rows: list[Row] = []
    for case in options.cases or CASES[:-1]:
        harness.log(f"timing {case}")
        if case in LOADS:
            rows.append(bench.load(case))
        elif case == "query":
            rows.append(bench.query("A query, once open", bench.file(".bin")))
        elif case == "glove":
            rows.append(bench.query("A query on glove-100d.txt", harness.data("glove-100d.txt")))
        else:
            rows.extend(bench.scale())
    matrix = megabytes(4 * options.rows * DIMENSIONS)
    print(f"{options.rows:,} × {DIMENSIONS}, which is {matrix} of f32; {harness.machine()}\n")
    header = ("Case", "firth", "gensim", "Times as fast", "firth's peak", "gensim's peak")
    print(harness.table(header, rows))


if __name__ == "__main__":
    main()
