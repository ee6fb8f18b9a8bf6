"""Time `firth evaluate` against gensim on the same vectors and benchmarks, and check that the scores agree.

firth's time is its whole process, reading the vectors included. gensim's is given both ways.
"""

from __future__ import annotations

import argparse
import json
import sys
import time

import harness

BENCHMARKS = ("benchmarks/questions-words.txt", "benchmarks/wordsim353.tsv")


def with_gensim(model: str) -> None:
    """Score a model, in the peers' environment, and print the scores and the time that scoring took."""
    from gensim.models import KeyedVectors

    is_binary = model.endswith(".bin")
    vectors = KeyedVectors.load_word2vec_format(model, binary=is_binary, no_header=not is_binary)
    analogies, pairs = (str(harness.data(name)) for name in BENCHMARKS)
    start = time.perf_counter()
    scores = [vectors.evaluate_word_analogies(analogies)[0], vectors.evaluate_word_pairs(pairs)[1].statistic]
    print(json.dumps({"scores": scores, "seconds": time.perf_counter() - start}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["googlenews-26k.bin"], help="files in $FIRTH_DATA")
    parser.add_argument("--gensim", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.gensim:
        with_gensim(arguments.gensim)
        return

    firth, python, rows = harness.firth(), harness.peers("gensim"), []
    for name in arguments.models:
        model = harness.data(name)
        command = [firth, model, "evaluate", *map(harness.data, BENCHMARKS), "--format", "json"]
        ours = harness.median(harness.run([str(word) for word in command]) for _ in range(3))
        theirs = harness.run([python, __file__, "--gensim", model])
        scores, peer = [row["score"] for row in json.loads(ours.output)["rows"]], json.loads(theirs.output)
        if any(abs(a - b) > 1e-4 for a, b in zip(scores, peer["scores"], strict=True)):
            sys.exit(f"{name}: firth scores {scores}, and gensim {peer['scores']}")
        times = map(harness.duration, (ours.seconds, theirs.seconds, peer["seconds"]))
        rows.append([name, *(f"{score:.4f}" for score in scores), *times, f"{peer['seconds'] / ours.seconds:.0f}×"])
    header = ["Model", "Analogies", "WordSim-353", "firth", "gensim", "gensim, scoring alone", "Ratio to that"]
    print(harness.machine(), harness.table(header, rows), sep="\n\n")


if __name__ == "__main__":
    main()
