"""Tables and indexes that pyarrow, pandas and faiss write are read as they read them, and they load what firth saves.

Usage: python tables.py FIRTH
"""

from __future__ import annotations

import base64
import datetime
import decimal
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike
from pyarrow import feather

FIRTH = Path(sys.argv[1])
ROWS = 300
VECTORS = np.random.default_rng(1).normal(0, 1, (ROWS, 24)).astype(np.float32)
TEXTS = ["Hamlet", 'To be,\n"or"\tnot', "=1+1", "霧猫 naïve; a\r\nb", "Hamlet"]
COLUMNS: dict[str, list[Any]] = {
    "id": [1000 - row for row in range(ROWS)],
    "text": [TEXTS[row % len(TEXTS)] for row in range(ROWS)],
    "year": [None if row % 7 == 0 else 1900 + row for row in range(ROWS)],
    "share": [row / 7 for row in range(ROWS)],
    "seen": [row % 3 == 0 for row in range(ROWS)],
}


def table(vectors: Any = None) -> Any:
    return pa.table(COLUMNS | {"embedding": pa.array(list(VECTORS)) if vectors is None else vectors})


class Tables(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_firth(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([FIRTH, *words], capture_output=True, text=True, check=False, cwd=self.folder)

    def read(self, *words: str | Path, into: str = "read.parquet") -> Any:
        """What firth makes of a model, by way of the file that it saves."""
        done = self.run_firth(*words, "save", into, "--force")
        self.assertEqual(done.returncode, 0, done.stderr)
        return pq.read_table(self.folder / into).to_pydict() if into.endswith(".parquet") else self.folder / into

    def assert_same(self, found: dict[str, list[Any]], vectors: ArrayLike = VECTORS) -> None:
        *others, last = found
        np.testing.assert_array_equal(np.array(found[last], np.float32), np.asarray(vectors, np.float32))
        self.assertEqual({name: found[name] for name in others}, COLUMNS)

    def test_parquet_in_every_encoding(self) -> None:
        settings: list[dict[str, Any]] = [
            *({"compression": codec} for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")),
            {"row_group_size": 7},
            {"data_page_size": 500, "write_batch_size": 10, "use_dictionary": False},
            {"data_page_version": "2.0", "data_page_size": 500, "write_page_index": True},
            {"use_dictionary": False, "use_byte_stream_split": ["embedding.list.element"]},
            {"use_compliant_nested_type": False, "store_schema": False},
        ]
        for setting in settings:
            with self.subTest(setting):
                pq.write_table(table(), self.folder / "a.parquet", **setting)
                self.assert_same(self.read("a.parquet"))

    def test_every_type_of_vector(self) -> None:
        half, whole = VECTORS.astype(np.float16), (VECTORS * 20).astype(np.int8)
        required = pa.list_(pa.field("element", pa.float32(), nullable=False))
        for column, expected in (
            (pa.array(VECTORS.tolist()), VECTORS),
            (pa.array(list(VECTORS), pa.large_list(pa.float32())), VECTORS),
            (pa.array(list(VECTORS), pa.list_(pa.float32(), 24)), VECTORS),
            (pa.array(list(VECTORS), required), VECTORS),
            (pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS), VECTORS),
            (pa.array([row.tobytes() for row in VECTORS]), VECTORS),
            (pa.array([json.dumps(row) for row in VECTORS.tolist()]), VECTORS),
            (pa.array([{"values": row} for row in VECTORS]), VECTORS),
            (pa.array(list(half)), half),
            (pa.array(list(whole)), whole),
        ):
            with self.subTest(str(column.type)):
                pq.write_table(table(column), self.folder / "a.parquet")
                feather.write_feather(table(column), self.folder / "a.feather")
                self.assert_same(self.read("a.parquet"), expected)
                self.assert_same(self.read("a.feather"), expected)

    def test_missing_vectors_and_numbers(self) -> None:
        vectors: list[Any] = [
            None if row < 70 or row % 5 == 0 else [] if row == 71 else VECTORS[row].tolist() for row in range(ROWS)
        ]
        vectors[72] = [None, *VECTORS[72, 1:].tolist()]
        kept = [row for row in range(ROWS) if vectors[row]]
        for group in (None, 30):
            pq.write_table(table(pa.array(vectors, pa.list_(pa.float32()))), self.folder / "a.pq", row_group_size=group)
            found = self.read("a.pq")
            self.assertEqual(found["id"], [COLUMNS["id"][row] for row in kept])
            np.testing.assert_array_equal(found["embedding"], np.array([vectors[row] for row in kept], np.float32))

    def test_other_types_of_column(self) -> None:
        moment = datetime.datetime(2020, 5, 17, 8, 30, tzinfo=datetime.UTC)
        cells = {
            "day": (pa.array([moment.date()]), "2020-05-17"),
            "moment": (pa.array([moment], pa.timestamp("ns", "Europe/Oslo")), "2020-05-17T08:30:00Z"),
            "price": (pa.array([decimal.Decimal("1.25")]), 1.25),
            "kind": (pa.array(["a"]).dictionary_encode(), "a"),
            "tags": (pa.array([["a", "b"]]), '["a","b"]'),
            "people": (pa.array([[{"name": "a", "age": 3}]]), '[{"name":"a","age":3}]'),
            "counts": (pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8())), '{"a":1}'),
            "uuid": (pa.array([bytes(range(16))], pa.binary(16)), "00010203-0405-0607-0809-0a0b0c0d0e0f"),
            "nothing": (pa.array([None]), None),
            "vector": (pa.array([[0.5, 1.0]]), [0.5, 1.0]),
        }
        pq.write_table(pa.table({name: array for name, (array, _) in cells.items()}), self.folder / "a.parquet")
        self.assertEqual(self.read("a.parquet"), {name: [value] for name, (_, value) in cells.items()})

    def test_arrow_files_streams_and_folders(self) -> None:
        for codec in ("uncompressed", "lz4", "zstd"):
            feather.write_feather(table(), self.folder / "a.arrow", compression=codec, chunksize=100)
            self.assert_same(self.read("a.arrow"))
        # As the datasets library's save_to_disk lays it out.
        (self.folder / "saved").mkdir()
        (self.folder / "saved" / "state.json").write_text('{"_split": null}')
        for shard in range(3):
            with pa.ipc.new_stream(self.folder / "saved" / f"data-0000{shard}-of-00003.arrow", table().schema) as out:
                out.write_table(table().slice(100 * shard, 100), max_chunksize=30)
        self.assert_same(self.read("saved"))
        pq.write_to_dataset(table().append_column("lang", [["en", "fr ca"] * 150]), self.folder / "parts", ["lang"])
        found = self.read("parts")
        self.assertEqual(dict(zip(found["id"], found["lang"], strict=True))[999], "fr ca")
        self.assertEqual(sorted(found["id"]), sorted(COLUMNS["id"]))

    def test_what_pandas_writes(self) -> None:
        frame = pd.DataFrame(COLUMNS)
        listed = frame.assign(embedding=VECTORS.tolist())
        spread = pd.concat([frame, pd.DataFrame(VECTORS).rename(columns=str)], axis=1)
        for name, one in (("listed", listed), ("spread", spread)):
            one.to_parquet(self.folder / f"{name}.parquet")
            one.set_index("id").to_parquet(self.folder / f"{name}-indexed.parquet")
            one.to_csv(self.folder / f"{name}.csv")
            one.to_csv(self.folder / f"{name}.tsv", sep="\t", index=False)
            one.to_csv(self.folder / f"{name}-european.csv", sep=";", decimal=",", index=False)
        encoded = [base64.b64encode(row.tobytes()).decode() for row in VECTORS]
        rows = table(pa.array(encoded)).to_pylist()
        (self.folder / "base64.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        for path in sorted(self.folder.iterdir()):
            with self.subTest(path.name):
                self.assert_same(self.read(path))
        for orient in ("records", "columns"):
            listed.to_json(self.folder / "a.json", orient=orient)
            found = self.read("a.json")
            self.assertEqual((found["id"], found["text"]), (COLUMNS["id"], COLUMNS["text"]))
            np.testing.assert_allclose(found["embedding"], VECTORS, atol=1e-7)

    def test_pandas_reads_what_firth_saves(self) -> None:
        pq.write_table(table(), self.folder / "a.parquet")
        expected = pd.read_parquet(self.folder / "a.parquet").drop(columns="embedding")
        self.read("a.parquet")
        as_csv = pd.read_csv(self.read("a.parquet", into="b.csv"), converters={"embedding": json.loads})
        for frame in (
            pd.read_parquet(self.folder / "read.parquet"),
            pd.read_json(self.read("a.parquet", into="b.jsonl"), lines=True, precise_float=True),
            as_csv.replace({"'=1+1": "=1+1"}),
        ):
            np.testing.assert_array_equal(np.stack(frame.pop("embedding")).astype(np.float32), VECTORS)
            pd.testing.assert_frame_equal(frame, expected)
        for name in ("b.csv", "b.jsonl"):
            self.assert_same(self.read(name))

    def test_a_matrix_with_a_side_table(self) -> None:
        np.save(self.folder / "m.npy", VECTORS)
        np.savez(self.folder / "m.npz", VECTORS)
        frame = pd.DataFrame(COLUMNS)
        frame.to_csv(self.folder / "t.csv")
        frame.to_parquet(self.folder / "t.parquet")
        for words in (("m.npy", "--meta", "t.csv"), ("m.npz", "--meta", "t.parquet"), ("m.npy", "--vocab", "t.csv")):
            self.assert_same(self.read(*words))

    def test_flat_indexes(self) -> None:
        pd.DataFrame(COLUMNS).to_csv(self.folder / "in-order.csv", index=False)
        pd.DataFrame(COLUMNS).sample(frac=1, random_state=1).to_csv(self.folder / "shuffled.csv", index=False)
        for metric in (faiss.METRIC_INNER_PRODUCT, faiss.METRIC_L2, faiss.METRIC_L1):
            for recipe, side in (("Flat", "in-order"), ("IDMap,Flat", "shuffled"), ("IDMap2,Flat", "shuffled")):
                self.write_index(recipe, metric)
                self.assert_same(self.read("IN", "--meta", f"{side}.csv"))

    def test_other_indexes_are_named_and_the_advice_converts_them(self) -> None:
        for recipe, name in (
            ("HNSW8", "HNSW"),
            ("IDMap,HNSW8", "HNSW"),
            ("IVF2,Flat", "IVF-Flat"),
            ("SQfp16", "scalar"),
        ):
            with self.subTest(recipe):
                self.write_index(recipe, faiss.METRIC_L2)
                message = self.run_firth("IN", "info").stderr
                self.assertIn(f"FAISS {name}", message)
                advice = next(line for line in message.splitlines() if "mkdir converted" in line)
                path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
                subprocess.run(["sh", "-c", advice], check=True, cwd=self.folder, env=os.environ | {"PATH": path})
                ids, vectors = self.read("converted/flat.faiss").values()
                expected = list(range(ROWS)) if recipe in ("HNSW8", "SQfp16") else COLUMNS["id"]
                np.testing.assert_allclose(
                    [vectors[ids.index(key)] for key in expected], VECTORS, atol=2e-3 if recipe == "SQfp16" else 0
                )
                (self.folder / "converted").rename(self.folder / recipe)
        faiss.write_index_binary(faiss.IndexBinaryFlat(64), str(self.folder / "IN"))
        self.assertIn("FAISS binary index", self.run_firth("IN", "info").stderr)

    def write_index(self, recipe: str, metric: int) -> None:
        index = faiss.index_factory(VECTORS.shape[1], recipe, metric)
        index.train(VECTORS)
        if recipe.startswith(("IDMap", "IVF")):
            index.add_with_ids(VECTORS, np.array(COLUMNS["id"]))
        else:
            index.add(VECTORS)
        faiss.write_index(index, str(self.folder / "IN"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
