"""What gensim, PyTorch, spaCy, NumPy and pickle itself write must open with exactly the numbers that they hold.

Usage: python pickles.py FIRTH_BINARY DATA_FOLDER

Files of gensim 3 and before are those that gensim ships for its own tests.

Needs: minilm
"""

import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors.torch
import spacy
import torch
from gensim.models import Doc2Vec, FastText, KeyedVectors, Word2Vec
from gensim.models.doc2vec import TaggedDocument
from gensim.test.utils import datapath

FIRTH = sys.argv[1]
WORDS = ["otter", "root", "X", "naïve", "霧", "🦦", "it's", "back\\slash", "two words", *(f"w{n}" for n in range(31))]
RANDOM = np.random.default_rng(1)
TABLE = RANDOM.normal(size=(len(WORDS), 12)).astype(np.float32)


def firth(*words: str | Path) -> Any:
    ran = subprocess.run([FIRTH, *words, "--format", "json"], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def check(model: str | Path, words: Iterable[Any], vectors: Any, *options: str | Path) -> None:
    rows = firth(model, "vector", "--all", *options)["rows"]
    assert [row["word"] for row in rows] == [str(word) for word in words], model
    found = np.array([row["vector"] for row in rows], dtype=np.float32)
    np.testing.assert_array_equal(found, np.asarray(vectors, dtype=np.float32), err_msg=str(model))


def check_counts(model: Path, keyed: Any) -> None:
    for word in keyed.index_to_key[:2]:
        assert firth(model, "search", word, "-k", "1")["rows"][0]["count"] == keyed.get_vecattr(word, "count"), model


def check_gensim(folder: Path) -> None:
    texts = [[str(word) for word in RANDOM.choice([*WORDS, "</s>"], 20)] for _ in range(50)]
    documents = [TaggedDocument(text, [n if n < 30 else f"tag{n}"]) for n, text in enumerate(texts)]
    small = {"vector_size": 8, "min_count": 1, "epochs": 1, "workers": 1}
    word2vec, fasttext = Word2Vec(texts, sg=1, **small), FastText(texts, bucket=500, **small)
    doc2vec, dbow = Doc2Vec(documents, **small), Doc2Vec(documents, dm=0, **small)
    ways: dict[str, dict[str, int]] = {
        "whole.model": {},
        "apart.model": {"sep_limit": 100},
        "packed.model.gz": {"sep_limit": 100},
        "second.model": {"pickle_protocol": 2},
        "fifth.model": {"pickle_protocol": 5},
    }
    for name, way in ways.items():
        path = folder / name
        for model in (word2vec, fasttext):
            for saved in (model.wv, model):
                saved.save(str(path), **way)
                keyed = type(saved).load(str(path))
                keyed = getattr(keyed, "wv", keyed)
                check(path, keyed.index_to_key, keyed.vectors)
                check_counts(path, keyed)
            check(path, model.wv.index_to_key, model.syn1neg, "--vectors", "context")
        unknown = firth(path, "vector", "otters")["rows"][0]["vector"]
        np.testing.assert_allclose(unknown, fasttext.wv["otters"], atol=1e-7)
        doc2vec.save(str(path), **way)
        check(f"{path}#wv", doc2vec.wv.index_to_key, doc2vec.wv.vectors)
        check(f"{path}#dv", doc2vec.dv.index_to_key, doc2vec.dv.vectors)
        dbow.save(str(path), **way)
        check(path, dbow.dv.index_to_key, dbow.dv.vectors)

    shipped = Path(datapath("model-from-gensim-3.8.0.w2v"))
    keyed = Word2Vec.load(str(shipped)).wv
    check(shipped, keyed.index_to_key, keyed.vectors)
    check_counts(shipped, keyed)
    keyed = KeyedVectors.load(datapath("old_keyedvectors_320.dat"))
    check(datapath("old_keyedvectors_320.dat"), keyed.index_to_key, keyed.vectors)
    print("gensim: Word2Vec, FastText, Doc2Vec and KeyedVectors are equal")


def check_torch(folder: Path) -> None:
    (folder / "vocab.json").write_text(json.dumps(WORDS))
    table, path = torch.from_numpy(TABLE), folder / "step.pt"
    embedding, output = torch.nn.Embedding(len(WORDS), 12), torch.nn.Linear(12, len(WORDS))
    network = torch.nn.ModuleDict({"wte": embedding, "lm_head": output})
    optimiser = torch.optim.Adam(network.parameters())
    output(embedding(torch.tensor([1, 2]))).sum().backward()
    optimiser.step()
    own, head = embedding.weight.detach(), output.weight.detach()
    views = [table, table.T.contiguous().T, torch.cat([table, table * 2])[len(WORDS) :, 1::2]]
    kinds = [table.half(), table.bfloat16(), table.double(), torch.nn.Parameter(table)]
    ways: list[dict[str, Any]] = [{}, {"_use_new_zipfile_serialization": False}, {"pickle_protocol": 4}]
    for way in ways:
        for tensor in (*views, *kinds):
            torch.save(tensor, path, **way)
            check(path, WORDS, tensor.detach().float())
        for saved in (network, {"model": network.state_dict(), "optimizer": optimiser.state_dict(), "step": 1}):
            torch.save(saved, path, **way)
            check(path, WORDS, own)
            check(f"{path}#lm_head.weight", WORDS, head)
        # This is how torchtext keeps its vectors.
        torch.save((WORDS[::-1], {word: row for row, word in enumerate(WORDS[::-1])}, table, 12), path, **way)
        check(path, WORDS[::-1], table)

    torch.save({"model.embed_tokens.weight": table}, folder / "pytorch_model-00001-of-00002.bin")
    shards = {"model.embed_tokens.weight": "pytorch_model-00001-of-00002.bin", "lm_head.weight": "absent.bin"}
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": shards}))
    check(folder, WORDS, table)
    print("PyTorch: both layouts, views, nested dictionaries, whole modules and shards are equal")


def check_encoder(folder: Path, minilm: Path) -> None:
    shutil.copytree(minilm, folder, ignore=shutil.ignore_patterns("*.safetensors"), dirs_exist_ok=True)
    weights = safetensors.torch.load_file(minilm / "model.safetensors")
    # A checkpoint that came from TensorFlow has its matrices by columns.
    turned = {name: weight.T.contiguous().T if weight.dim() == 2 else weight for name, weight in weights.items()}
    question = ("context", "bank", "the bank of the river", "a loan from the bank")
    for saved, is_zip in ((weights, True), (turned, False)):
        torch.save(saved, folder / "pytorch_model.bin", _use_new_zipfile_serialization=is_zip)
        assert firth(folder, *question)["rows"] == firth(minilm, *question)["rows"]
    print("PyTorch: an encoder runs from pytorch_model.bin as from safetensors")


def check_pickles(folder: Path) -> None:
    path = folder / "vectors.pkl"
    as_lists = dict(zip(WORDS, TABLE.tolist(), strict=True))
    numpy_words = np.array(WORDS)
    for protocol in range(6):
        for value in (
            dict(zip(numpy_words, TABLE, strict=True)),
            as_lists,
            (WORDS, np.asfortranarray(TABLE)),
            {"words": numpy_words, "vectors": TABLE.astype(np.float64)},
        ):
            path.write_bytes(pickle.dumps(value, protocol))
            check(path, WORDS, TABLE)
        np.save(folder / "1990-w.npy", TABLE)
        (folder / "1990-vocab.pkl").write_bytes(pickle.dumps(WORDS, protocol))
        check(folder / "1990-w.npy", WORDS, TABLE)
    np.save(folder / "map.npy", np.array(as_lists))
    check(folder / "map.npy", WORDS, TABLE)
    for kind in (np.uint8, np.uint16, np.uint32, np.uint64, np.int16):
        whole = RANDOM.integers(0, np.iinfo(kind).max, TABLE.shape, dtype=kind)
        np.savez(folder / "whole.npz", words=np.array(WORDS, dtype=object), vectors=whole)
        check(folder / "whole.npz", WORDS, whole)
    print("pickle: protocols 0 to 5, HistWords' layout and NumPy's objects and integers are equal")


def check_spacy(folder: Path) -> None:
    pipeline = spacy.blank("en")
    words = WORDS + [symbol for symbol in spacy.symbols.IDS if symbol not in ("", *WORDS) and symbol[-1] > "9"]
    for word in words:
        vector: Any = RANDOM.normal(size=6).astype(np.float32)
        pipeline.vocab.set_vector(word, vector)
    pipeline.vocab.vectors.add(pipeline.vocab.strings.add("otters"), row=0)
    pipeline.to_disk(folder)
    vocab = spacy.load(folder).vocab
    check(f"{folder}#distinct", words, [vocab.get_vector(word) for word in words])
    check(folder, [*words, "otters"], [vocab.get_vector(word) for word in (*words, "otters")])
    print("spaCy: hashed words, symbols and shared rows are equal")


def check_split_gguf(folder: Path) -> None:
    writer = gguf.GGUFWriter(folder / "split.gguf", "llama", split_max_tensors=1)
    writer.add_token_list(WORDS)
    for name, tensor in {"output_norm.weight": TABLE[0], "token_embd.weight": TABLE, "output.weight": -TABLE}.items():
        writer.add_tensor(name, tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    check(folder, WORDS, TABLE)
    check(folder / "split-00003-of-00003.gguf", WORDS, TABLE)
    check(f"{folder}#output.weight", WORDS, -TABLE)
    print("GGUF: a split model is equal")


def main(data: Path) -> None:
    for part in (check_gensim, check_torch, check_pickles, check_spacy, check_split_gguf):
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))
    with tempfile.TemporaryDirectory() as folder:
        check_encoder(Path(folder), data / "minilm")


if __name__ == "__main__":
    main(Path(sys.argv[2]))
