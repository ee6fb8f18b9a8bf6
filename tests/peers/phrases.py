"""The phrases that firth makes words of are largely those that gensim's Phrases does, by the same score and floor.

They cannot be quite the same: of two pairs that overlap, gensim joins the left one, and firth the stronger.

Usage: python phrases.py FIRTH DATA_FOLDER
Needs: wiki-10m.txt
"""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gensim.models.phrases import Phrases

LINES = 25_000


def by_firth(firth: str, text: Path) -> Counter[str]:
    model = text.with_suffix(".firth")
    count: list[str | Path] = [firth, "count", text, "--tokenised", "--phrases", "--min-count", "1", "--window", "1"]
    subprocess.run([*count, "-o", model], capture_output=True, check=True)
    search: list[str | Path] = [firth, model, "search", "--regex", "_", "-k", "1000000", "--format", "json"]
    rows = json.loads(subprocess.run(search, capture_output=True, text=True, check=True).stdout)["rows"]
    return Counter({row["word"]: row["count"] for row in rows})


def by_gensim(lines: list[str]) -> Counter[str]:
    sentences = [line.split() for line in lines]
    phrases = Phrases(sentences, min_count=5, threshold=0.5, scoring="npmi").freeze()
    return Counter(word for sentence in sentences for word in phrases[sentence] if "_" in word)


def main(firth: str, data: Path) -> None:
    with (data / "wiki-10m.txt").open(encoding="utf-8") as corpus:
        lines = [line.replace("_", "") for line in itertools.islice(corpus, LINES)]
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch) / "text.txt"
        text.write_text("".join(lines), encoding="utf-8")
        ours = by_firth(firth, text)
    theirs = by_gensim(lines)
    shared = len(ours.keys() & theirs.keys()) / len(ours.keys() | theirs.keys())
    occurrences = (ours & theirs).total() / (ours | theirs).total()
    print(f"{len(ours)} phrases to gensim's {len(theirs)}: {shared:.1%} shared, {occurrences:.1%} of occurrences")
    assert "united_states" in ours and shared > 0.9 and occurrences > 0.85


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
