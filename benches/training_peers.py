"""The peers' side of training.py, which runs this once for each job. A job imports only what it uses."""

from __future__ import annotations

import functools
import json
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

DIMENSIONS, WINDOW, MIN_COUNT = 100, 5, 5


def word2vec(corpus: str, output: str, threads: str, *, skip_gram: bool) -> None:
    from gensim.models import Word2Vec

    model = Word2Vec(
        corpus_file=corpus,
        sg=int(skip_gram),
        alpha=0.025 if skip_gram else 0.05,
        vector_size=DIMENSIONS,
        window=WINDOW,
        min_count=MIN_COUNT,
        negative=5,
        sample=1e-3,
        epochs=5,
        workers=int(threads),
    )
    model.wv.save_word2vec_format(output, binary=True)


def train_fasttext(corpus: str, output: str, threads: str) -> None:
    import fasttext

    model = fasttext.train_unsupervised(
        corpus,
        model="skipgram",
        lr=0.05,
        dim=DIMENSIONS,
        ws=WINDOW,
        minCount=MIN_COUNT,
        neg=5,
        t=1e-4,
        epoch=5,
        bucket=2_000_000,
        thread=int(threads),
        verbose=0,
    )
    model.save_model(output)


def fasttext_vectors(path: str) -> None:
    """Replace a model by the word vectors that the package itself gives."""
    import fasttext
    from gensim.models import KeyedVectors

    model, vectors = fasttext.load_model(path), KeyedVectors(DIMENSIONS)
    vectors.add_vectors(model.words, [model.get_word_vector(word) for word in model.words])
    vectors.save_word2vec_format(path, binary=True)


def singular_values(corpus: str) -> None:
    """Count the corpus, weight it by PPMI with alpha 0.75 and decompose it, with nothing of firth's."""
    import numpy as np
    from scipy import sparse
    from scipy.sparse.linalg import svds

    lines = [line.split() for line in Path(corpus).read_bytes().splitlines()]
    frequencies = Counter(token for line in lines for token in line)
    rows = {word: row for row, word in enumerate(word for word, n in frequencies.items() if n >= MIN_COUNT)}
    # Rare words and the padding after each line hold their places as -1.
    ids = np.array([rows.get(token, -1) for line in lines for token in [*line, *[b""] * WINDOW]], dtype=np.int32)
    counts = sparse.csr_array((len(rows), len(rows)))
    for distance in range(1, WINDOW + 1):
        left, right = ids[:-distance], ids[distance:]
        both = (left >= 0) & (right >= 0)
        counts += sparse.csr_array((np.ones(both.sum()), (left[both], right[both])), shape=counts.shape)
    table = (counts + counts.T).tocoo()
    totals = table.sum(axis=1)
    smoothed = totals**0.75 / (totals**0.75).sum()
    table.data = np.maximum(np.log2(table.data / totals[table.row] / smoothed[table.col]), 0)
    table.eliminate_zeros()
    print(json.dumps(sorted(svds(table.tocsr(), DIMENSIONS, return_singular_vectors=False).tolist(), reverse=True)))


def evaluate(model: str, analogies: str, pairs: str) -> None:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(model, binary=True)
    print(json.dumps([vectors.evaluate_word_analogies(analogies)[0], vectors.evaluate_word_pairs(pairs)[1][0]]))


JOBS: dict[str, Callable[..., None]] = {
    "sgns": functools.partial(word2vec, skip_gram=True),
    "cbow": functools.partial(word2vec, skip_gram=False),
    "fasttext": train_fasttext,
    "fasttext-vectors": fasttext_vectors,
    "singular-values": singular_values,
    "evaluate": evaluate,
}

if __name__ == "__main__":
    JOBS[sys.argv[1]](*sys.argv[2:])
