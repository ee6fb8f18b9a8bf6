"""Opening a model that gensim saved and answering one question, beside gensim.

    python3 benches/pickles.py [--rows N] [--repeats N]

Each time is a whole process with the files in the page cache, and the median of several. gensim's `load` is also timed
from inside its process, without the import. The inputs are generated once into the scratch folder.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import harness
from harness import duration, megabytes

PEER = Path(__file__).with_name("pickles_peer.py")
DIMENSIONS = 300


def compare(kind: str, rows: int, repeats: int) -> list[str]:
    """One row of the table, for gensim's class `kind`."""
    firth, python = harness.firth(), harness.peers("gensim")
    model = harness.scratch() / f"{kind}-{rows}.model"
    if not model.exists():
        harness.log(f"writing {model.name}")
        harness.run([python, PEER, "generate", kind, model, str(rows), str(DIMENSIONS)])
    theirs = [harness.run([python, PEER, "query", model]) for _ in range(repeats + 1)][1:]
    answers = [json.loads(run.output) for run in theirs]
    question: harness.Command = [firth, model, "neighbours", answers[0]["word"], "-k", "10", "--format", "json"]
    ours = harness.median([harness.run(question) for _ in range(repeats + 1)][1:])
    found = [row["word"] for row in json.loads(ours.output)["rows"]]
    assert found == answers[0]["neighbours"], (found, answers[0])
    peer = harness.median(theirs)
    load = sorted(answer["load"] for answer in answers)[len(answers) // 2]
    return [
        kind,
        duration(ours.seconds),
        f"{duration(peer.seconds)} ({peer.seconds / ours.seconds:.1f})",
        f"{duration(load)} ({load / ours.seconds:.1f})",
        f"{megabytes(ours.peak_bytes)} / {megabytes(peer.peak_bytes)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=400_000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    rows = [compare(kind, arguments.rows, arguments.repeats) for kind in ("Word2Vec", "KeyedVectors")]
    print(f"{arguments.rows:,} words of {DIMENSIONS} dimensions on {harness.machine()}\n")
    print(harness.table(["Saved as", "firth", "gensim (times as long)", "Its load alone", "Peak memory"], rows))


if __name__ == "__main__":
    main()
