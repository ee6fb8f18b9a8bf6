"""firth's neighbours and analogies are gensim's: the same top ten, with scores within 1e-4.

Usage: python neighbours.py FIRTH DATA_FOLDER
Needs: googlenews-26k.bin glove-100d.txt
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

WORDS = ["frog", "king", "bank", "good", "run", "music", "nurse", "war", "apple", "river"]
ANALOGIES = [
    ("king", "man", "woman"),
    ("bigger", "big", "small"),
    ("walked", "walk", "swim"),
    ("doctor", "he", "she"),
    ("cats", "cat", "mouse"),
]

Ranking = list[tuple[str, float]]


def load(path: Path) -> KeyedVectors:
    if path.suffix == ".bin":
        return KeyedVectors.load_word2vec_format(path, binary=True)
    # gensim's own text reader takes a minute, and it is not what is being compared.
    rows = [line.split(" ", 1) for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
    matrix = np.loadtxt([numbers for _, numbers in rows], dtype=np.float32)
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors([word for word, _ in rows], matrix)
    return vectors


def ask(firth: str, model: Path, command: list[str], lines: list[str]) -> list[Ranking]:
    arguments = [firth, str(model), *command, "-", "--format", "json"]
    output = subprocess.run(arguments, input="\n".join(lines), capture_output=True, text=True, check=True).stdout
    answers = [json.loads(line)["rows"] for line in output.splitlines()]
    return [[(row["word"], row.get("cosine", row.get("score"))) for row in rows] for rows in answers]


def main(firth: str, data: Path) -> None:
    for name in ("glove-100d.txt", "googlenews-26k.bin"):
        model, peer = data / name, load(data / name)
        sums = [f"{b} - {a} + {c}" for b, a, c in ANALOGIES]
        ours = ask(firth, model, ["neighbours"], WORDS)
        ours += ask(firth, model, ["analogy"], sums) + ask(firth, model, ["analogy", "--method", "mul"], sums)
        theirs = [peer.most_similar(word) for word in WORDS]
        theirs += [peer.most_similar([b, c], [a]) for b, a, c in ANALOGIES]
        theirs += [peer.most_similar_cosmul([b, c], [a]) for b, a, c in ANALOGIES]
        worst = 0.0
        for mine, its in zip(ours, theirs, strict=True):
            assert [word for word, _ in mine] == [word for word, _ in its], (mine, its)
            worst = max(worst, *(abs(a[1] - b[1]) for a, b in zip(mine, its, strict=True)))
        assert worst < 1e-4, worst
        print(f"{name}: {len(ours)} rankings are gensim's, scores within {worst:.1e}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
