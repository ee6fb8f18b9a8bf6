"""The side of rows.py that needs pyarrow, NumPy or faiss: `generate`, `text-bytes`, `load` and `faiss`."""

from __future__ import annotations

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

BATCH = 10_000
NEIGHBOURS = 10
SOURCES = np.array(["wiki", "news", "forum", "books"])


def generate(path: Path, rows: int, dimensions: int, group_rows: int) -> None:
    """Write texts of invented words, with unit vectors that gather round a thousand topics."""
    random = np.random.default_rng(1)
    topics = random.normal(0, 0.2, (1000, dimensions)).astype(np.float32)
    letters = np.array(list("eeeeeetttttaaaaooooiiiinnnnsssrrrhhllddccuumfpgwybvk"))
    words = np.array(["".join(random.choice(letters, length)) for length in random.integers(2, 10, 20_000)], object)
    batches = []
    for start in range(0, rows, BATCH):
        size = min(BATCH, rows - start)
        noise = random.standard_normal((size, dimensions), np.float32) * np.float32(0.3)
        vectors = topics[random.integers(0, len(topics), size)] + noise
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        offsets = np.arange(size + 1, dtype=np.int32) * dimensions
        columns = {
            "id": [f"doc-{row}" for row in range(start, start + size)],
            "text": [" ".join(text) for text in words[random.zipf(1.2, (size, 46)) % len(words)]],
            "source": random.choice(SOURCES, size),
            "year": random.integers(1900, 2025, size),
            "embedding": pa.ListArray.from_arrays(offsets, vectors.ravel()),
        }
        batches.append(pa.record_batch(columns))
    partial = path.with_suffix(".part")
    pq.write_table(pa.Table.from_batches(batches), partial, row_group_size=group_rows or None)
    partial.rename(path)


def read(path: Path) -> tuple[Any, NDArray[np.float32]]:
    """The table and its matrix, by the quickest way that pyarrow has: no Python object for a row."""
    table = pq.read_table(path)
    return table, table["embedding"].combine_chunks().flatten().to_numpy().reshape(len(table), -1)


def load(path: Path, key: str) -> list[tuple[str, float]]:
    """A row's neighbours, as a notebook finds them."""
    table, matrix = read(path)
    row = pc.index(table["id"], key).as_py()
    norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    cosines = matrix @ matrix[row] / (norms * norms[row])
    cosines[row] = -np.inf
    best = np.argpartition(-cosines, NEIGHBOURS)[:NEIGHBOURS]
    return [(table["id"][int(at)].as_py(), float(cosines[at])) for at in best[np.argsort(-cosines[best])]]


def search(path: Path, year: int, source: str, keys: list[str]) -> dict[str, Any]:
    """The median time of a query in a flat index, among the rows that a bitmap admits."""
    import faiss

    table, matrix = read(path)
    index = faiss.IndexFlatIP(matrix.shape[1])
    index.add(matrix)
    admitted = table["year"].to_numpy() >= year
    if source:
        admitted &= pc.equal(table["source"], source).to_numpy()
    bitmap = np.packbits(admitted, bitorder="little")
    selector = faiss.IDSelectorBitmap(len(bitmap), faiss.swig_ptr(bitmap))
    settings = faiss.SearchParameters()
    settings.sel = selector
    times, rankings = [], []
    for row in (pc.index(table["id"], key).as_py() for key in keys):
        start = time.perf_counter()
        cosines, found = index.search(matrix[row : row + 1], NEIGHBOURS + 1, params=settings)
        times.append(time.perf_counter() - start)
        others = [(at, cosine) for at, cosine in zip(found[0], cosines[0], strict=True) if at != row]
        rankings.append([(table["id"][int(at)].as_py(), float(cosine)) for at, cosine in others[:NEIGHBOURS]])
    return {"seconds": statistics.median(times), "rankings": rankings, "share": float(admitted.mean())}


def main() -> None:
    """Do what the arguments say."""
    match sys.argv[1:]:
        case ["generate", path, rows, dimensions, group_rows]:
            generate(Path(path), int(rows), int(dimensions), int(group_rows))
        case ["text-bytes", path]:
            print(pc.sum(pc.binary_length(pq.read_table(path, columns=["text"])["text"])).as_py())
        case ["load", path, key]:
            print(json.dumps(load(Path(path), key)))
        case ["faiss", path, year, source, *keys]:
            print(json.dumps(search(Path(path), int(year), source, keys)))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
