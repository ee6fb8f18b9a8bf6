#!/usr/bin/env python3
"""Measure what pruning costs english.firth, against the whole table of the text that it was trained on.

The exit status is 1 if a figure of english.md is outside its bound.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import english

WORDS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikipedia", type=Path, help="the articles, as plain text")
    parser.add_argument("wordnet", type=Path, help="the folder that holds data.noun")
    parser.add_argument("--firth", default="firth", help="the program whose sample is checked")
    arguments = parser.parse_args()

    def rows(*command: str | Path) -> Any:
        done = subprocess.run([arguments.firth, "--format", "json", *command], check=True, capture_output=True)
        return json.loads(done.stdout)["rows"]

    def column(name: str, *command: str | Path) -> list[Any]:
        return [row[name] for row in rows(*command)]

    gender_words = {word.lower() for pair in column("items", "lists", "gender")[0] for word in pair.split(":")}
    vocabulary = column("word", "search", "--regex", "^[a-z]+$", "-k", "30000")
    gendered = 0
    shared = 0
    agreeing: list[int] = []
    filled: list[bool] = []
    with tempfile.TemporaryDirectory() as scratch:
        text, whole = Path(scratch, "text.txt"), Path(scratch, "whole.firth")
        with text.open("w", encoding="utf-8") as out:
            out.writelines(english.lines(arguments.wikipedia, arguments.wordnet))
        rows("sample:english", "attach", text, "--max-words", "30000", "-o", whole)
        for word in random.Random(1).sample(vocabulary, WORDS):
            pair = [word, *column("word", "neighbours", word, "-k", "1")]
            contexts = column("context", "similarity", *pair)
            gendered += len(gender_words.intersection(contexts))
            shared += len(contexts)
            agreeing.append(len(set(contexts).intersection(column("context", whole, "similarity", *pair))))
            filled.extend(count is not None for count in column("count", "table", "--around", word))

    print(f"Shared contexts that are gender-pair words: {gendered / shared:.1%}")
    print(f"Of the top ten, those that are the whole table's: {mean(agreeing):.2f}")
    print(f"Cells of `table --around` that have a value: {mean(filled):.1%}")
    sys.exit(not (gendered / shared < 0.03 and mean(agreeing) >= 8 and mean(filled) >= 0.6))


if __name__ == "__main__":
    main()
