#!/usr/bin/env python3
"""Time `firth train` and `firth evaluate` against gensim, fastText and SciPy, and score what each makes.

Each side is one whole process with the same settings and threads, and they run in turn. $FIRTH_DATA must hold
wiki-10m.txt, googlenews-26k.bin and benchmarks/. All the cases take about a quarter of an hour on two cores.
The targets are for elapsed time, which needs an idle machine. Processor time is shown too, since other work changes
it less. The exit status is 1 if a target is missed.
"""

from __future__ import annotations

import argparse
import filecmp
import functools
import json
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness
from harness import Run

PEER_SCRIPT = Path(__file__).with_name("training_peers.py")
BENCHMARKS = ("benchmarks/questions-words.txt", "benchmarks/wordsim353.tsv")
HEADER = (
    "Case",
    "firth",
    "Peer",
    "Ratio",
    "Target",
    "Processor time",
    "Peak memory",
    "Analogies",
    "WordSim-353",
    "Met",
)

# Each peer's own defaults, but for CBOW's rate, which is word2vec's: gensim's lower one scores worse.
WORD2VEC = "--window 5 --epochs 5 --negative 5"
OPTIONS = {
    "sgns": f"{WORD2VEC} --sample 0.001 --rate 0.025",
    "cbow": f"{WORD2VEC} --sample 0.001 --rate 0.05",
    "fasttext": f"{WORD2VEC} --sample 0.0001 --rate 0.05 --buckets 2000000",
    "glove": "--window 10 --epochs 15",
    "svd": "--window 5",
}
# How far below its peer a score may fall.
TOLERANCE = 0.01
# How many times gensim's peak memory training may take, if it keeps no table.
MEMORY = 1.3


@dataclass(frozen=True)
class Result:
    """A run, and the scores of what it made on Google's analogies and WordSim-353."""

    run: Run
    scores: list[float]


@dataclass(frozen=True)
class Row:
    """firth beside a peer. `sound` is whether the answers, as against the times, meet their target."""

    case: str
    ours: Result
    theirs: Result
    target: float
    sound: bool

    def met(self) -> bool:
        return self.sound and self.theirs.run.seconds >= self.target * self.ours.run.seconds

    def cells(self) -> list[str]:
        ours, theirs = self.ours.run, self.theirs.run
        return [
            self.case,
            harness.duration(ours.seconds),
            harness.duration(theirs.seconds),
            f"{theirs.seconds / ours.seconds:.1f}×",
            f"{self.target:g}×",
            f"{harness.duration(ours.processor_seconds)} / {harness.duration(theirs.processor_seconds)}",
            f"{harness.megabytes(ours.peak_bytes)} / {harness.megabytes(theirs.peak_bytes)}",
            *(f"{a:.3f} / {b:.3f}" for a, b in zip(self.ours.scores, self.theirs.scores, strict=True)),
            "yes" if self.met() else "NO",
        ]


class Bench:
    """The cases. Each peer runs once, however many cases need it."""

    def __init__(self, corpus: Path, threads: int, folder: Path) -> None:
        self.corpus, self.threads, self.folder = corpus, str(threads), folder
        self.firth = [str(harness.firth()), "--threads", self.threads, "--format", "json"]
        self.python = harness.peers("gensim", "fasttext", "scipy")
        self.benchmarks = [str(harness.data(name)) for name in BENCHMARKS]
        self.trained_by_peer = functools.cache(self.train_peer)

    def ask(self, model: Path, *command: str) -> Any:
        return json.loads(harness.run([*self.firth, model, *command]).output)

    def peer(self, *arguments: str | Path) -> Run:
        harness.log(f"peer: {arguments[0]}")
        return harness.run([self.python, PEER_SCRIPT, *arguments], env={"OPENBLAS_NUM_THREADS": self.threads})

    def scores(self, model: Path) -> list[float]:
        return [row["score"] for row in self.ask(model, "evaluate", *self.benchmarks)["rows"]]

    def train(self, method: str, *more: str, threads: str = "") -> Result:
        harness.log(f"firth: {method} {' '.join(more)}")
        options = f"--method {method} --tokenised --dim 100 --min-count 5 {OPTIONS[method]}".split()
        model = self.folder / f"{method}.firth"
        firth = [self.firth[0], "--threads", threads or self.threads, "--force"]
        run = harness.run([*firth, "train", self.corpus, *options, *more, "-o", model])
        return Result(run, self.scores(model))

    def train_peer(self, method: str) -> Result:
        model = self.folder / f"{method}.bin"
        run = self.peer(method, self.corpus, model, self.threads)
        if method == "fasttext":
            self.peer("fasttext-vectors", model)
        return Result(run, self.scores(model))

    def like_for_like(self, case: str, method: str, target: float) -> Row:
        ours, theirs = self.train(method), self.trained_by_peer(method)
        sound = all(a >= b - TOLERANCE for a, b in zip(ours.scores, theirs.scores, strict=True))
        return Row(case, ours, theirs, target, sound)

    def memory(self) -> Row:
        ours = self.train("cbow", "--counts", "none")
        theirs = self.trained_by_peer("cbow")
        case = f"CBOW with `--counts none` / gensim, in at most {MEMORY} times its memory"
        return Row(case, ours, theirs, 4, ours.run.peak_bytes <= MEMORY * theirs.run.peak_bytes)

    def one_thread(self) -> Row:
        model = self.folder / "sgns.firth"
        ours = self.train("sgns")
        first = model.rename(model.with_stem("first"))
        alone = self.train("sgns", threads="1")
        same = filecmp.cmp(first, model, shallow=False)
        return Row("Skip-gram / the same on one thread, giving the same file", ours, alone, 1, same)

    def glove(self) -> Row:
        return Row("GloVe / gensim skip-gram", self.train("glove"), self.trained_by_peer("sgns"), 1, True)

    def svd(self) -> Row:
        ours = self.train("svd")
        found = self.ask(self.folder / "svd.firth", "info")["summary"]["provenance"]["singular_values"].split()
        exact = json.loads(self.peer("singular-values", self.corpus).output)
        error = max(abs(float(a) / b - 1) for a, b in zip(found, exact, strict=True))
        case = f"PPMI-SVD / gensim skip-gram; singular values within {error:.3%} of SciPy's"
        return Row(case, ours, self.trained_by_peer("sgns"), 1, error <= 0.01)

    def evaluate(self) -> Row:
        model = harness.data("googlenews-26k.bin")
        run = harness.median(harness.run([*self.firth, model, "evaluate", *self.benchmarks]) for _ in range(3))
        ours = Result(run, [row["score"] for row in json.loads(run.output)["rows"]])
        run = self.peer("evaluate", model, *self.benchmarks)
        theirs = Result(run, json.loads(run.output))
        sound = all(abs(a - b) < 5e-5 for a, b in zip(ours.scores, theirs.scores, strict=True))
        return Row("`evaluate` / gensim", ours, theirs, 10, sound)


CASES: dict[str, Callable[[Bench], Row]] = {
    "sgns": lambda bench: bench.like_for_like("Skip-gram / gensim", "sgns", 8),
    "cbow": lambda bench: bench.like_for_like("CBOW / gensim", "cbow", 4),
    "fasttext": lambda bench: bench.like_for_like("fastText / fastText", "fasttext", 7),
    "memory": Bench.memory,
    "threads": Bench.one_thread,
    "glove": Bench.glove,
    "svd": Bench.svd,
    "evaluate": Bench.evaluate,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--corpus", type=Path, help="another corpus, in lower case with spaces between tokens")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")

    corpus, rows = arguments.corpus or harness.data("wiki-10m.txt"), []
    with tempfile.TemporaryDirectory(dir=harness.scratch()) as folder:
        bench = Bench(corpus, arguments.threads, Path(folder))
        for case in dict.fromkeys(arguments.cases or CASES):
            rows.append(CASES[case](bench))
            harness.log(" | ".join(rows[-1].cells()))
    print(f"{corpus.name}, {arguments.threads} threads, {harness.machine()}. Paired figures are firth / peer.\n")
    print(harness.table(HEADER, (row.cells() for row in rows)))
    sys.exit(not all(row.met() for row in rows))


if __name__ == "__main__":
    main()
