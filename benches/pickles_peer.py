"""The side of pickles.py that needs gensim: `generate` and `query`."""

from __future__ import annotations

import json
import sys
import time

import numpy as np
from gensim.models import Word2Vec
from gensim.utils import SaveLoad
from loading_peer import batches


def generate(kind: str, path: str, rows: int, dimensions: int) -> None:
    """Save a model with Zipf's frequencies, whole or as its keyed vectors alone."""
    words, vectors = zip(*batches(rows, dimensions), strict=True)
    spelt = [word.decode() for batch in words for word in batch]
    model = Word2Vec(vector_size=dimensions, min_count=1)
    model.build_vocab_from_freq({word: 5 * rows // rank for rank, word in enumerate(spelt, 1)})
    model.wv.vectors = np.concatenate(vectors)
    model.syn1neg = model.wv.vectors[::-1]
    (model if kind == "Word2Vec" else model.wv).save(path)


def query(path: str) -> None:
    """Print the first word's neighbours, and how long loading took."""
    start = time.perf_counter()
    model = (Word2Vec if "Word2Vec" in path else SaveLoad).load(path)
    load = time.perf_counter() - start
    keyed = getattr(model, "wv", model)
    word = keyed.index_to_key[0]
    print(json.dumps({"word": word, "neighbours": [other for other, _ in keyed.most_similar(word)], "load": load}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["generate", kind, file, rows, dimensions]:
            generate(kind, file, int(rows), int(dimensions))
        case ["query", file]:
            query(file)
        case _:
            sys.exit(__doc__)
