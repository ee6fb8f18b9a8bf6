"""firth's PCA, dendrograms and trustworthiness are scikit-learn's and SciPy's, and its figures are sound XML.

Usage: python pictures.py FIRTH DATA_FOLDER
Needs: googlenews-26k.bin
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from gensim.models import KeyedVectors
from scipy.cluster.hierarchy import cophenet, linkage
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness


def main(firth: str, data: Path) -> None:
    model = data / "googlenews-26k.bin"
    peer = KeyedVectors.load_word2vec_format(model, binary=True, limit=2000)
    units = peer.vectors.astype(np.float64)
    units /= np.linalg.norm(units, axis=1, keepdims=True)

    def draw(top: int, *options: str) -> Any:
        arguments = [firth, str(model), "map", "--top", str(top), *options, "--format", "json"]
        return json.loads(subprocess.run(arguments, capture_output=True, text=True, check=True).stdout)

    def columns(answer: Any, *names: str) -> Any:
        return np.array([[row[name] for name in names] for row in answer["rows"]], dtype=np.float64)

    for top in (3, 40, 2000):
        ours, pca = draw(top), PCA(2, svd_solver="full")
        gap = np.abs(columns(ours, "x", "y") - pca.fit_transform(units[:top])).max()
        assert gap < 1e-8, (top, gap)
        assert np.allclose(ours["summary"]["explained_variance"], pca.explained_variance_ratio_, atol=1e-10)
        print(f"PCA of {top} words: within {gap:.0e}")

    for method in ("average", "complete", "single", "ward"):
        merges = columns(draw(300, "--method", "tree", "--linkage", method), "a", "b", "distance", "size")
        theirs = linkage(units[:300], method, metric="euclidean" if method == "ward" else "cosine")
        # The height at which each two words join, which does not depend on the order of near ties.
        gap = np.abs(cophenet(merges) - cophenet(theirs)).max()
        assert gap < 1e-5, (method, gap)
        print(f"{method} linkage: within {gap:.0e}")

    with tempfile.TemporaryDirectory() as folder:
        ours = draw(2000, "--method", "tsne", "-o", f"{folder}/map.svg")
        figure = ElementTree.parse(f"{folder}/map.svg")
    trust = trustworthiness(units, columns(ours, "x", "y"), n_neighbors=10, metric="cosine")
    assert trust >= 0.92 and abs(trust - ours["summary"]["trustworthiness"]) < 1e-5, (trust, ours["summary"])
    assert json.loads(figure.findtext("{*}metadata", ""))["summary"]["seed"] == 1
    print(f"t-SNE: trustworthiness {trust:.4f}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
