"""The parts of atlas.py that need NumPy or a peer. Each prints its figures as JSON.

Usage: python atlas_peer.py make FILE.npy ROWS | umap FILE | trust FILE | pairs FILE ABOVE | disturb FILE COPY

On standard input, `trust` reads firth's map as TSV, and `pairs` its duplicates as JSON.
"""

from __future__ import annotations

import csv
import importlib
import json
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

DIMENSIONS = 384
SAMPLE = 1000
NEAREST = 10
# The most rows whose pairs with all the others are found by exact search.
SEARCHED = 20_000


def unit(rows: Matrix) -> Matrix:
    scaled: Matrix = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
    return scaled


def make(path: Path, count: int) -> None:
    """Rows like a collection's embeddings: themes, topics of very different sizes, noise and near-copies."""
    random = np.random.default_rng(1)
    spectrum = (np.arange(DIMENSIONS, dtype=np.float32) + 8) ** -0.5

    def directions(number: int) -> Matrix:
        return unit(random.standard_normal((number, DIMENSIONS), dtype=np.float32) * spectrum)

    shares = 1 / (np.arange(count // 500) + 10)
    topic_of = random.choice(len(shares), count, p=shares / shares.sum())
    centres = 0.4 * directions(1) + 0.5 * np.resize(directions(40), (len(shares), DIMENSIONS))
    centres += 0.4 * directions(len(shares))
    rows = np.lib.format.open_memmap(path, mode="w+", dtype=np.float32, shape=(count, DIMENSIONS))
    for topic, centre in enumerate(centres):
        members = np.flatnonzero(topic_of == topic)
        # Each row leans towards a second topic, varies in 24 ways of its own topic's, and has noise.
        second = centres[random.choice(topic_of, len(members))]
        leaning = random.uniform(0, 0.7, (len(members), 1)).astype(np.float32) ** 2
        within = random.standard_normal((len(members), 24), dtype=np.float32) @ directions(24) / 24**0.5
        rows[members] = unit(centre + leaning * (second - centre) + 0.3 * within + 0.6 * directions(len(members)))

    # One row in fifty is a near-copy, at a cosine from 0.9 to 1. Some originals have hundreds.
    copies = random.choice(count, count // 50, replace=False)
    originals = random.permutation(count)[(len(copies) ** random.random(len(copies))).astype(int)]
    noise = random.uniform(0, 0.45, (len(copies), 1)).astype(np.float32)
    rows[copies] = unit(rows[originals] + noise * directions(len(copies)))
    rows.flush()
    path.with_suffix(".vocab.txt").write_text("".join(f"r{row}\n" for row in range(count)))


def read(path: Path) -> tuple[list[str], Matrix]:
    """The words and unit vectors of a .npy file that `make` wrote, or of GloVe text."""
    if path.suffix == ".npy":
        rows = np.load(path, mmap_mode="r")
        return [f"r{row}" for row in range(len(rows))], rows
    with path.open(encoding="utf-8", newline="\n") as lines:
        words, numbers = zip(*(line.split(" ", 1) for line in lines), strict=True)
    return list(words), unit(np.loadtxt(numbers, dtype=np.float32))


def trustworthiness(vectors: Matrix, places: Matrix) -> dict[str, float]:
    """For 1,000 sampled rows: with their neighbours among all the rows, and among each other alone."""
    from sklearn.manifold import trustworthiness as among_themselves

    count = len(vectors)
    sample = np.random.default_rng(0).choice(count, SAMPLE, replace=False)
    excess = 0
    for block in np.array_split(sample, 10):
        for row, cosines in zip(block, vectors[block] @ vectors.T, strict=True):
            distances = (places[:, 0] - places[row, 0]) ** 2 + (places[:, 1] - places[row, 1]) ** 2
            distances[row], cosines[row] = np.inf, -np.inf
            for near in np.argpartition(distances, NEAREST)[:NEAREST]:
                excess += max(0, 1 + int(np.count_nonzero(cosines > cosines[near])) - NEAREST)
    return {
        "all": 1 - 2 * excess / (SAMPLE * NEAREST * (2 * count - 3 * NEAREST - 1)),
        "sample": among_themselves(vectors[sample], places[sample], n_neighbors=NEAREST, metric="cosine"),
    }


def run_umap(path: Path) -> dict[str, float]:
    """umap-learn on every core, with its usual settings, timed once its code has been compiled on 5,000 rows."""
    # By name, since the package has no types.
    umap = importlib.import_module("umap")
    _, vectors = read(path)
    umap.UMAP(metric="cosine").fit(vectors[:5000])
    start, processor = time.perf_counter(), time.process_time()
    places = umap.UMAP(metric="cosine").fit_transform(vectors)
    times = {"seconds": time.perf_counter() - start, "processor_seconds": time.process_time() - processor}
    return {**times, **trustworthiness(vectors, places)}


def disturb(path: Path, copy: Path) -> None:
    """Writes GloVe text again, with more noise in some rows than in others."""
    words, vectors = read(path)
    random = np.random.default_rng(1)
    noise = unit(random.standard_normal(vectors.shape, dtype=np.float32)) * random.exponential(0.15, (len(words), 1))
    line = "%s" + " %.4f" * vectors.shape[1] + "\n"
    with copy.open("w", encoding="utf-8") as out:
        out.writelines(line % (word, *row) for word, row in zip(words, vectors + noise, strict=True))


def judge_map(path: Path) -> dict[str, float]:
    rows = csv.DictReader(sys.stdin, delimiter="\t", quoting=csv.QUOTE_NONE)
    places = np.array([[row["x"], row["y"]] for row in rows], dtype=np.float32)
    return trustworthiness(read(path)[1], places)


def judge_duplicates(path: Path, above: float) -> dict[str, float]:
    """Of the pairs that an exact search finds, how many share a group; and how many of firth's links are below."""
    words, vectors = read(path)
    row_of = {word: row for row, word in enumerate(words)}
    group_of = -1 - np.arange(len(words))
    below = 0
    for line in json.load(sys.stdin)["rows"]:
        row, nearest = row_of[line["word"]], row_of[line["nearest"]]
        group_of[row] = int(line["group"])
        below += float(vectors[row].astype(np.float64) @ vectors[nearest]) < above - 1e-6
    sample = np.random.default_rng(0).permutation(len(words))[:SEARCHED]
    exact = found = 0
    for block in np.array_split(sample, len(sample) // 250):
        rows, others = np.nonzero(vectors[block] @ vectors.T > above + 1e-6)
        rows, others = block[rows][block[rows] != others], others[block[rows] != others]
        exact += len(rows)
        found += int(np.count_nonzero(group_of[rows] == group_of[others]))
    return {"searched": len(sample), "exact": exact, "found": found, "below": below}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["make", file, rows]:
            make(Path(file), int(rows))
        case ["umap", file]:
            print(json.dumps(run_umap(Path(file))))
        case ["trust", file]:
            print(json.dumps(judge_map(Path(file))))
        case ["pairs", file, cosine]:
            print(json.dumps(judge_duplicates(Path(file), float(cosine))))
        case ["disturb", file, copy]:
            disturb(Path(file), Path(copy))
        case _:
            sys.exit(__doc__)
