#!/usr/bin/env python3
"""Build english.firth from an extract of Wikipedia and WordNet's glosses. english.md says where to get them."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

# One thread, so that the same text and processor give the same vectors.
TRAINING = (
    "--threads 1 --method sgns --dim 100 --max-words 30000 --window 5 --epochs 12 --negative 8 --sample 0.0001"
    " --rate 0.04 --seed 1 --counts pruned --no-context-vectors --no-concordance"
)

# The vocabulary is small, so none of it goes to "city's" beside "city", or to figures other than counts and years.
POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
FIGURE = re.compile(r"\b\d+([.,]\d+)+\w*|\b(?!(\d\d?|\d0+|1[4-9]\d\d|20[01]\d)\b)\d+\b")


def glosses(wordnet: Path) -> Iterator[str]:
    """A line for each synset: its words, then its definition and examples."""
    for part in ("noun", "verb", "adj", "adv"):
        for line in (wordnet / f"data.{part}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):  # the licence is indented
                head, gloss = line.split("|", 1)
                fields = head.split()
                words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                yield " ".join(re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in words) + gloss


def lines(wikipedia: Path, wordnet: Path) -> Iterator[str]:
    """The corpus."""
    with wikipedia.open(encoding="utf-8") as articles:
        for source in (articles, glosses(wordnet)):
            for line in source:
                yield FIGURE.sub("", POSSESSIVE.sub("", line.strip())) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikipedia", type=Path, help="the articles, as plain text")
    parser.add_argument("wordnet", type=Path, help="the folder that holds data.noun")
    parser.add_argument("--firth", default="firth", help="the program to train with")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_suffix(".firth"))
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        text, full = Path(scratch, "wikipedia+wordnet.txt"), Path(scratch, "english.firth")
        rounded = Path(scratch, "rounded.firth")
        with text.open("w", encoding="utf-8") as out:
            out.writelines(lines(arguments.wikipedia, arguments.wordnet))
        subprocess.run([arguments.firth, "train", text, *TRAINING.split(), "-o", full], check=True)
        # In two steps, so that the atlas is that of the rounded vectors.
        subprocess.run([arguments.firth, full, "save", rounded, "--int8"], check=True)
        subprocess.run([arguments.firth, "--force", rounded, "save", arguments.output, "--int8", "--atlas"], check=True)


if __name__ == "__main__":
    main()
