"""Files that gensim, fastText and NumPy write are read as they read them, and they load what firth writes.

Usage: python formats.py FIRTH
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import fasttext
import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import ArrayLike

ROOT = Path(__file__).resolve().parents[2]
FIRTH = Path(sys.argv[1])
WORDS = ["the", "naïve", "霧猫", "1987", '"', "nan", "a\u00a0b", "#"]
VECTORS = np.random.default_rng(1).normal(0, [1e-6, 1e-2, 1, 1, 30, 1e6], (len(WORDS), 6)).astype(np.float32)


def firth(*words: str | Path) -> dict[str, list[float]]:
    """The vectors, if any, that a command prints."""
    done = subprocess.run([FIRTH, *words, "--format", "json"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return {row["word"]: row["vector"] for row in json.loads(done.stdout)["rows"]}


class Formats(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "source.npz"
        np.savez_compressed(self.source, words=WORDS, vectors=VECTORS)

    def assert_same(self, words: list[str], vectors: ArrayLike) -> None:
        self.assertEqual(words, WORDS)
        np.testing.assert_array_equal(np.asarray(vectors, np.float32), VECTORS)

    def assert_reads(self, path: Path) -> None:
        found = firth(path, "vector", "--all")
        self.assert_same(list(found), list(found.values()))

    def test_gensim_and_firth_read_each_others_files(self) -> None:
        for form, binary, header in (("word2vec", True, True), ("word2vec-text", False, True), ("glove", False, False)):
            firth(self.source, "save", self.folder / form, "--as", form)
            model = KeyedVectors.load_word2vec_format(self.folder / form, binary=binary, no_header=not header)
            self.assert_same(model.index_to_key, model.vectors)
            for wrapper in ("txt", "gz", "bz2"):
                model.save_word2vec_format(str(self.folder / f"theirs.{wrapper}"), binary=binary, write_header=header)
                self.assert_reads(self.folder / f"theirs.{wrapper}")

    def test_numpy_and_firth_read_each_others_files(self) -> None:
        for name, words in (("a.npy", "a.vocab.txt"), ("b.tsv", "b_metadata.tsv")):
            path = self.folder / name
            firth(self.source, "save", path)
            matrix = np.load(path) if name == "a.npy" else np.loadtxt(path, delimiter="\t")
            self.assert_same((self.folder / words).read_text().split("\n")[:-1], matrix)
        np.save(self.folder / "a.npy", np.asfortranarray(VECTORS, np.float64))
        self.assert_reads(self.folder / "a.npy")
        np.savetxt(self.folder / "b.tsv", VECTORS)
        self.assert_reads(self.folder / "b.tsv")

    def test_the_manuals_python_reads_a_native_file(self) -> None:
        firth(self.source, "save", self.folder / "model.firth")
        code = (ROOT / "docs" / "native-format.md").read_text().split("```python")[1].split("```")[0]
        names: dict[str, ArrayLike] = {}
        exec(code.replace("model.firth", str(self.folder / "model.firth")), names)  # noqa: S102
        self.assert_same(WORDS, names["vectors"])

    def test_fasttexts_vectors_match_for_known_and_unknown_words(self) -> None:
        corpus, path = self.folder / "corpus.txt", self.folder / "model.bin"
        lines = (ROOT / "sample_models" / "tiny.txt").read_text().splitlines()
        corpus.write_text("".join(f"__label__{number % 2} zürich 霧猫 {line}\n" for number, line in enumerate(lines)))
        settings = {"dim": 12, "minCount": 1, "epoch": 2, "verbose": 0, "thread": 12}
        for model, unknown in (
            (fasttext.train_unsupervised(str(corpus), bucket=5000, **settings), ["kittenish", "zürcher", "猫"]),
            (fasttext.train_supervised(str(corpus), bucket=5000, minn=1, maxn=3, **settings), ["dogged"]),
            (fasttext.train_supervised(str(corpus), **settings), []),
        ):
            model.save_model(str(path))
            found = firth(path, "vector", "--all") | (firth(path, "vector", *unknown) if unknown else {})
            self.assertEqual(list(found), model.words + unknown)
            np.testing.assert_allclose(list(found.values()), [model[word] for word in found], rtol=0, atol=1e-5)

    def test_fasttext_starts_from_a_vec_file(self) -> None:
        corpus, path = self.folder / "corpus.txt", self.folder / "start.vec"
        corpus.write_text("__label__a the\n" * 50)
        firth(self.source, "save", path)
        model = fasttext.train_supervised(str(corpus), dim=6, epoch=0, pretrainedVectors=str(path), verbose=0, thread=1)
        self.assert_same(WORDS, [model[word] for word in WORDS])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
