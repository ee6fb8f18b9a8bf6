#!/usr/bin/env python3
"""Give each text in faq.csv its vector, from the word vectors of sample:english. faq.md has the method."""

import argparse
import csv
import json
import math
import re
import subprocess
from pathlib import Path
from typing import Any

DIMENSIONS = 16
COLUMNS = ["id", "kind", "topic", "text"]

Vector = list[float]


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def transpose(rows: list[Vector]) -> list[Vector]:
    return [list(column) for column in zip(*rows, strict=True)]


def minus(a: Vector, b: Vector, times: float = 1) -> Vector:
    return [x - times * y for x, y in zip(a, b, strict=True)]


def unit(vector: Vector) -> Vector:
    length = math.sqrt(dot(vector, vector))
    return [x / length for x in vector]


def mean(vectors: list[Vector]) -> Vector:
    return [sum(column) / len(vectors) for column in transpose(vectors)]


def principal_components(rows: list[Vector]) -> list[Vector]:
    """Each row's place along the strongest components, found one at a time by power iteration."""
    centre = mean(rows)
    rows = [minus(row, centre) for row in rows]
    columns = []
    for _ in range(DIMENSIONS):
        axis = rows[0]
        for _ in range(500):
            places = [dot(row, axis) for row in rows]
            axis = unit([dot(places, column) for column in transpose(rows)])
        columns.append([dot(row, axis) for row in rows])
        rows = [minus(row, axis, times=dot(row, axis)) for row in rows]
    return transpose(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firth", default="firth", help="the program that holds the word vectors")
    arguments = parser.parse_args()

    def ask(*words: str) -> Any:
        command = [arguments.firth, "sample:english", *words, "--format", "json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["rows"]

    vectors = {row["word"]: row["vector"] for row in ask("vector", "--all")}
    for word in ask("lists", "stop-words")[0]["items"]:
        vectors.pop(word, None)

    def embed(text: str) -> Vector:
        return unit(mean([unit(vectors[word]) for word in re.findall("[a-z]+", text.lower()) if word in vectors]))

    file = Path(__file__).with_suffix(".csv")
    with file.open(newline="") as lines:
        rows = [[row[name] for name in COLUMNS] for row in csv.DictReader(lines)]
    places = principal_components([embed(text) for *_, text in rows])
    with file.open("w", newline="") as lines:
        table = csv.writer(lines, lineterminator="\n")
        table.writerow([*COLUMNS, "vector"])
        for row, vector in zip(rows, places, strict=True):
            table.writerow([*row, "[" + ",".join(f"{x:.2f}" for x in unit(vector)) + "]"])


if __name__ == "__main__":
    main()
