"""`evaluate --queries` on the Cranfield collection, against ir_measures and the scores of sentence-transformers.

Usage: python retrieval.py FIRTH DATA_FOLDER
Needs: cranfield

The encoder comes from the hub, with the files that set its limit of 256 tokens.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import ir_measures

MODEL = "hf:sentence-transformers/all-MiniLM-L6-v2"

#: Each of firth's measures, with its name in ir_measures and its score with the vectors of sentence-transformers.
MEASURES = {
    "ndcg@10": ("nDCG@10", 0.3736),
    "mrr@10": ("RR@10", 0.5346),
    "recall@10": ("R@10", 0.4136),
    "recall@100": ("R@100", 0.7756),
}


def answers(*command: str | Path, stdin: str = "") -> list[Any]:
    done = subprocess.run([*command, "--format", "json"], input=stdin, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def main(firth: Path, cranfield: Path, model: Path) -> None:
    judgements_file, queries_file = cranfield / "qrels.tsv", cranfield / "queries.jsonl"
    answers(firth, MODEL, "embed", cranfield / "corpus.jsonl", "-o", model)
    [scored] = answers(firth, model, "evaluate", judgements_file, "--queries", queries_file)
    scores = {row["measure"]: row["score"] for row in scored["rows"]}

    queries = [json.loads(line) for line in queries_file.read_text(encoding="utf-8").splitlines()]
    found = answers(firth, model, "find", "-", "-k", "100", stdin="\n".join(query["text"] for query in queries))
    run = {
        query["_id"]: {row["id"]: row["cosine"] for row in answer["rows"]}
        for query, answer in zip(queries, found, strict=True)
    }
    judgements: dict[str, dict[str, int]] = {}
    for line in judgements_file.read_text(encoding="utf-8").splitlines()[1:]:
        query, row, grade = line.split("\t")
        judgements.setdefault(query, {})[row] = int(grade)

    for name, (their_name, expected) in MEASURES.items():
        theirs = ir_measures.parse_measure(their_name).calc_aggregate(judgements, run)
        print(f"retrieval: {name} is {scores[name]:.4f}; ir_measures gives {theirs:.4f} for the same rankings")
        assert abs(scores[name] - theirs) < 1e-9 and abs(scores[name] - expected) < 0.002


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2], "cranfield"), Path(scratch, "cranfield.firth"))
