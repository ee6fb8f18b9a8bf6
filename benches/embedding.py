"""`embed` beside ONNX Runtime: all-MiniLM-L6-v2 in f32, on sentences and on paragraphs of wikipedia.txt.

Usage: python benches/embedding.py [RUNS [SENTENCES]]
       python benches/embedding.py memory [LINES]

firth is timed as a whole process, from loading the model to writing its file. ONNX Runtime is timed only on
tokenizing and encoding, after its session has been made, with texts sorted by length and at the best of three sizes
of batch. Both use every core, and their vectors must agree.

`memory` embeds a number of short lines, and ten times as many, and gives the peak memory of each.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import harness

MODEL = "hf:sentence-transformers/all-MiniLM-L6-v2"
ONNX_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
BATCHES = [1, 8, 32]
THREADS = os.cpu_count() or 1


def peer(lines: Path, ours: Path, batch: int) -> None:
    """In the peers' environment: embeds the lines, and holds firth's vectors against the result."""
    import numpy as np
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_MODEL, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(ONNX_MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    texts = lines.read_text(encoding="utf-8").splitlines()

    start, processor_start = time.perf_counter(), time.process_time()
    tokens = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    order = sorted(range(len(texts)), key=lambda text: len(tokens[text]))
    vectors = np.zeros((len(texts), 384), dtype=np.float32)
    for first in range(0, len(order), batch):
        chosen = order[first : first + batch]
        ids = np.zeros((len(chosen), len(tokens[chosen[-1]])), dtype=np.int64)
        for row, text in enumerate(chosen):
            ids[row, : len(tokens[text])] = tokens[text]
        mask = (ids > 0).astype(np.int64)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[chosen] = (mask[:, None, :].astype(np.float32) @ states)[:, 0]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    times = [time.perf_counter() - start, time.process_time() - processor_start]

    least = float((vectors * np.load(ours)).sum(axis=1).min())
    assert least > 0.9999, f"the vectors differ: a cosine of {least}"
    print(json.dumps({"times": times, "tokens": sum(map(len, tokens))}))


def paragraphs() -> Iterator[str]:
    with harness.data("wikipedia.txt").open(encoding="utf-8") as lines:
        yield from (" ".join(words) for line in lines if len(words := line.split()) >= 60)


def sentences() -> Iterator[str]:
    for paragraph in paragraphs():
        yield from re.split(r"(?<=[a-z][.?!]) (?=[A-Z])", paragraph)


def write(name: str, texts: Iterator[str], count: int) -> Path:
    """A file of the first so many different texts."""
    seen: dict[str, None] = {}
    while len(seen) < count:
        seen[next(texts)] = None
    path = harness.scratch() / f"{name}.txt"
    path.write_text("\n".join(seen), encoding="utf-8")
    return path


def embed(firth: Path, lines: Path, output: Path) -> harness.Run:
    return harness.run([firth, MODEL, "embed", lines, "-o", output, "--force", "--threads", str(THREADS)])


def compare(firth: Path, python: Path, lines: Path, runs: int) -> list[str]:
    harness.log(f"firth on {lines.name}")
    vectors = lines.with_suffix(".vectors.npy")
    ours = harness.median(embed(firth, lines, vectors) for _ in range(runs))

    def theirs(batch: int) -> harness.Run:
        harness.log(f"ONNX Runtime in batches of {batch}")
        run = harness.run([python, __file__, "--peer", lines, vectors, str(batch)])
        seconds, processor_seconds = json.loads(run.output)["times"]
        return harness.Run(seconds, run.peak_bytes, run.output, processor_seconds)

    batch = min(BATCHES, key=lambda batch: theirs(batch).seconds)
    best = harness.median(theirs(batch) for _ in range(runs))
    return [
        f"{json.loads(best.output)['tokens']:,}",
        harness.duration(ours.seconds),
        f"{harness.duration(best.seconds)} (batch {batch})",
        f"{best.seconds / ours.seconds:.2f}",
        f"{ours.processor_seconds:.1f} / {best.processor_seconds:.1f}",
        f"{ours.peak_bytes / 1e6:,.0f} / {best.peak_bytes / 1e6:,.0f}",
    ]


def speed(firth: Path, runs: int = 3, count: int = 3000) -> str:
    python = harness.peers("onnxruntime", "tokenizers")
    cases = [("sentences", sentences(), count), ("paragraphs", paragraphs(), count // 6)]
    rows = [
        [f"{size:,} {name}", *compare(firth, python, write(name, texts, size), runs)] for name, texts, size in cases
    ]
    peer_name = f"ONNX Runtime {harness.PEERS['onnxruntime']}"
    header = ["Texts", "Tokens", "firth", peer_name, "Times as fast", "Processor seconds", "Peak memory, MB"]
    return harness.table(header, rows)


def memory(firth: Path, count: int = 20_000) -> str:
    rows = []
    for size in [count, 10 * count]:
        harness.log(f"{size:,} lines")
        lines, output = harness.scratch() / "numbers.txt", harness.scratch() / "numbers.firth"
        with lines.open("w", encoding="utf-8") as file:
            file.writelines(f"{number}\n" for number in range(size))
        peak = embed(firth, lines, output).peak_bytes
        rows.append([f"{size:,}", harness.megabytes(output.stat().st_size), harness.megabytes(peak)])
    return harness.table(["Lines", "File", "Peak memory"], rows)


def main(arguments: list[str]) -> None:
    firth = harness.firth()
    # The first opening may download the model.
    harness.run([firth, MODEL, "search"])
    if arguments[:1] == ["memory"]:
        table = memory(firth, *map(int, arguments[1:]))
    else:
        table = speed(firth, *map(int, arguments))
    print(harness.machine(), table, sep="\n\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer(Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
    else:
        main(sys.argv[1:])
