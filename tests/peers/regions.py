"""The regions of Wikipedia's paragraphs match their articles at least as well as k-means told the true number does.

Usage: python regions.py FIRTH DATA_FOLDER [VECTORS]
Needs: wikipedia.txt minilm

The paragraphs are those of 200 characters or more in the first 40 articles, embedded by firth. VECTORS, a JSON Lines
file with their `text` and `vector` in that order, saves embedding them. The peer is the best of ten starts of
scikit-learn's k-means, on each of three seeds.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

ARTICLES = 40
SHORTEST = 200
SEEDS = (1, 2, 3)


def paragraphs(wikipedia: Path) -> dict[str, str]:
    """Each paragraph, with the title of its article."""
    with wikipedia.open(encoding="utf-8") as file:
        articles = [article.strip().split("\n") for article in file.read(8_000_000).split("\n\n")[:ARTICLES]]
    return {line: title for title, *lines in articles for line in lines if len(line) >= SHORTEST}


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower())}


def main(firth: str, data: Path, embedded: Path | None) -> None:
    titles = paragraphs(data / "wikipedia.txt")
    truth = list(titles.values())

    def ask(*arguments: str | Path) -> Any:
        command = [firth, *map(str, arguments), "--format", "json"]
        return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)

    with tempfile.TemporaryDirectory() as name:
        lines, model, matrix = (Path(name) / file for file in ("lines.txt", "model.firth", "vectors.npy"))
        if embedded:
            ask(embedded, "save", model)
        else:
            lines.write_text("\n".join(titles), encoding="utf-8")
            ask(data / "minilm", "embed", lines, "-o", model)
        ask(model, "save", matrix)
        units = np.load(matrix)
        ours = [ask(model, "clusters", "--members", "--seed", str(seed))["rows"] for seed in SEEDS]

    assert len(units) == len(truth), (len(units), len(truth))
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    theirs = [KMeans(len(set(truth)), n_init=10, random_state=seed).fit_predict(units) for seed in SEEDS]
    for measure in (adjusted_rand_score, adjusted_mutual_info_score):
        worst = min(measure(truth, [row["cluster"] for row in rows]) for rows in ours)
        best = max(measure(truth, clusters) for clusters in theirs)
        print(f"{measure.__name__}: firth {worst:.3f} at worst, k-means {best:.3f} at best")
        assert worst >= best

    articles: dict[str, Counter[str]] = {}
    for row, title in zip(ours[0], truth, strict=True):
        articles.setdefault(row["name"], Counter())[title] += 1
    telling = sum(bool(stems(name) & stems(counts.most_common(1)[0][0])) for name, counts in articles.items())
    print(f"{telling} of {len(articles)} names have a word of their main article's title")
    assert telling >= 0.7 * len(articles)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]) if sys.argv[3:] else None)
