"""The side of loading.py that needs NumPy or gensim: `generate`, `convert` and `query`."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCH = 10_000


def batches(rows: int, dimensions: int) -> Iterator[tuple[list[bytes], NDArray[np.float32]]]:
    """Distinct words of English letter frequencies, and vectors that gather round a thousand topics."""
    random = np.random.default_rng(1)
    topics = random.normal(0, 0.2, (1000, dimensions)).astype(np.float32)
    letters = np.frombuffer(b"eeeeeetttttaaaaooooiiiinnnnsssrrrhhllddccuumfpgwybvk", np.uint8)
    seen: set[bytes] = set()
    for start in range(0, rows, BATCH):
        size = min(BATCH, rows - start)
        words: list[bytes] = []
        while len(words) < size:
            for row, length in zip(random.choice(letters, (size, 16)), random.integers(4, 16, size), strict=True):
                if len(words) < size and (word := row[:length].tobytes()) not in seen:
                    seen.add(word)
                    words.append(word)
        noise = random.standard_normal((size, dimensions), np.float32) * np.float32(0.3)
        yield words, topics[random.integers(0, len(topics), size)] + noise


def generate(path: Path, rows: int, dimensions: int) -> None:
    """Write a model as the word2vec tool does: binary, or text with six decimals."""
    partial, numbers = path.with_suffix(".part"), b"%.6f " * dimensions
    with partial.open("wb") as out:
        out.write(b"%d %d\n" % (rows, dimensions))
        for words, vectors in batches(rows, dimensions):
            for word, vector in zip(words, vectors, strict=True):
                body = vector.tobytes() if path.suffix == ".bin" else numbers % tuple(vector.tolist())
                out.write(word + b" " + body + b"\n")
    partial.rename(path)


def load(path: Path) -> Any:
    """Open a model as a gensim user would."""
    from gensim.models import KeyedVectors

    if path.suffix == ".kv":
        return KeyedVectors.load(str(path), mmap="r")
    return KeyedVectors.load_word2vec_format(str(path), binary=path.suffix == ".bin", no_header=path.suffix == ".txt")


def query(path: Path, words: list[str]) -> None:
    """Print each word's neighbours, and the median time that one took."""
    model, times, neighbours = load(path), [], []
    for word in words:
        start = time.perf_counter()
        neighbours.append(model.most_similar(word))
        times.append(time.perf_counter() - start)
    print(json.dumps({"neighbours": neighbours, "seconds": sorted(times)[len(times) // 2]}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["generate", file, rows, dimensions]:
            generate(Path(file), int(rows), int(dimensions))
        case ["convert", file, target]:
            load(Path(file)).save(target)
        case ["query", file, *words]:
            query(Path(file), words)
        case _:
            sys.exit(__doc__)
