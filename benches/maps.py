"""t-SNE beside openTSNE: the time to map the first 2,000 words of googlenews-26k.bin, and how faithful the map is.

Usage: python benches/maps.py [RUNS]

firth is timed as a whole process, reading included. openTSNE is timed on its `fit` alone, on every core, with its
default settings and the cosine metric. scikit-learn judges both pictures.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path

import harness

WORDS = 2000


def peer(model: Path, runs: int) -> None:
    """In the peers' environment: runs openTSNE, and judges its picture and firth's, which is on standard input."""
    import numpy as np
    from gensim.models import KeyedVectors
    from openTSNE import TSNE
    from sklearn.manifold import trustworthiness

    vectors = KeyedVectors.load_word2vec_format(model, binary=True, limit=WORDS).get_normed_vectors()
    ours = np.array([[row["x"], row["y"]] for row in json.load(sys.stdin)["rows"]])
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        theirs = np.asarray(TSNE(metric="cosine", n_jobs=-1, random_state=1).fit(vectors))
        seconds.append(time.perf_counter() - start)
    trust = [trustworthiness(vectors, places, n_neighbors=10, metric="cosine") for places in (ours, theirs)]
    print(json.dumps({"seconds": sorted(seconds)[runs // 2], "trust": trust}))


def main(runs: int) -> None:
    model, firth = harness.data("googlenews-26k.bin"), harness.firth()
    python = harness.peers("gensim", "openTSNE", "scikit-learn")
    harness.log("firth")
    command: harness.Command = [firth, model, "map", "--top", str(WORDS), "--method", "tsne", "--format", "json"]
    ours = harness.median(harness.run(command) for _ in range(runs))
    harness.log("openTSNE")
    judged = json.loads(harness.run([python, __file__, "--peer", model, str(runs)], stdin=ours.output).output)
    rows = [
        [name, harness.duration(seconds), f"{seconds / judged['seconds']:.2f}", f"{trust:.3f}"]
        for name, seconds, trust in zip(
            ["firth", f"openTSNE {harness.PEERS['openTSNE']}"],
            [ours.seconds, judged["seconds"]],
            judged["trust"],
            strict=True,
        )
    ]
    print(harness.machine(), end="\n\n")
    print(harness.table([f"t-SNE of {WORDS:,} words", "Time", "Against openTSNE", "Trustworthiness"], rows))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 3)
