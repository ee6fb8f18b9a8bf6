"""Compare firth's encoders with sentence-transformers, transformers and model2vec, on models from the hub.

Usage: python encoders.py FIRTH DATA_FOLDER

The seven models come to 3.4 GB, and are downloaded once into the usual cache of Hugging Face.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from model2vec import StaticModel
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, logging

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCE_MODELS = {
    MINILM: None,
    "sentence-transformers/all-mpnet-base-v2": None,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": None,
    "intfloat/e5-small-v2": "passage: ",
}
LAYERED_MODELS = ["FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base", "openai-community/gpt2"]

LEAST_COSINE = 0.9999
LARGEST_GAP = 1e-4

TEXTS = [
    "bank",
    "She deposited the money at the bank.",
    "The Embankment's café, naïve as it was, cost $4.50—cheap!",
    "Two  spaces, a\ttab, a soft\u00adhyphen, [MASK], <mask>, <pad> and ☃.",
    "Die Fähre legte um zwölf Uhr ab, und niemand winkte.",
    "Паром отошёл в полдень.",
    "渡し船は正午に出発した。雾很大。",
    "غادرت العبارة عند الظهر",
    "İstanbul ΟΔΟΣ ﬁve ①",
    " ".join(f"On day {day} the ferry carried {day * 37} sacks of barley upriver." for day in range(60)),
]
QUERY = "When did the boat leave?"

WORD = "bank"
SENTENCES = [
    "bank holidays fall on Mondays.",
    "She deposited the money at the bank.",
    "Am Ufer stand eine bank, 河岸 was muddy, <pad> and naïve.",
    "The reeds grew tall, and the water rose all night. " * 14 + "They fished from the bank of the river.",
]


class Firth:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch

    def run(self, *arguments: str | Path) -> list[dict[str, Any]]:
        command = [self.program, *arguments, "--format", "json"]
        answer = subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=self.scratch)
        rows: list[dict[str, Any]] = json.loads(answer.stdout)["rows"]
        return rows

    def embed(self, model: str | Path, prompt: str | None) -> NDArray[np.float64]:
        (self.scratch / "texts.txt").write_text("\n".join(TEXTS), encoding="utf-8")
        options = ["--prompt", prompt] if prompt else []
        self.run(model, "embed", "texts.txt", "-o", "texts.firth", "--force", *options)
        return np.array([row["vector"] for row in self.run("texts.firth", "vector", "--all")])


def unit(vectors: Any) -> NDArray[np.float64]:
    exact = np.asarray(vectors, dtype=np.float64)
    units: NDArray[np.float64] = exact / np.linalg.norm(exact, axis=-1, keepdims=True).clip(1e-30)
    return units


def check_texts(firth: Firth, model: str | Path, documents: Any, query: Any, prompt: str | None = None) -> None:
    """The vectors must point the same way and be as long, and a query must have the same cosines with them."""
    found = firth.embed(model, prompt)
    lengths = np.linalg.norm(documents, axis=1)
    np.testing.assert_allclose(np.linalg.norm(found, axis=1), lengths, rtol=1e-4, err_msg=str(model))
    least = (unit(found) * unit(documents)).sum(axis=1)[lengths > 0].min()
    assert least >= LEAST_COSINE, f"{model}: a cosine of {least}"
    expected = dict(zip(TEXTS, unit(documents) @ unit(query), strict=True))
    gap = max(abs(row["cosine"] - expected[row["word"]]) for row in firth.run("texts.firth", "find", QUERY))
    assert gap <= LARGEST_GAP, f"{model}: a query's cosine is off by {gap}"
    print(f"{Path(model).name}: least cosine 1 - {1 - least:.0e}; a query's within {gap:.0e}", flush=True)


def variants() -> Iterator[tuple[str, SentenceTransformer]]:
    """all-MiniLM-L6-v2's network, with other modules and settings around it."""
    torch.manual_seed(0)
    network = modules.Transformer(MINILM, max_seq_length=48)
    mean = modules.Pooling(384)
    yield "cls", SentenceTransformer(modules=[network, modules.Pooling(384, "cls"), modules.Normalize()])
    yield "dense", SentenceTransformer(modules=[network, mean, modules.Dense(384, 100), modules.Normalize()])
    steps = [
        modules.Dense(384, 90, bias=False, activation_function=torch.nn.GELU(), use_residual=True),
        modules.LayerNorm(90),
        modules.Dense(90, 90, activation_function=torch.nn.Identity(), use_residual=True),
    ]
    yield "layers", SentenceTransformer(modules=[network, mean, *steps], truncate_dim=50)
    every = modules.Pooling(384, modules.Pooling.POOLING_MODES, include_prompt=False)
    prompts = {"query": "Find the answer to: ", "document": "A note: "}
    yield "poolings-and-prompts", SentenceTransformer(modules=[network, every], prompts=prompts)
    table = network.auto_model.get_input_embeddings().weight.detach()
    yield "static", SentenceTransformer(modules=[modules.StaticEmbedding(network.tokenizer, table)])


def check_variants(firth: Firth) -> None:
    for name, model in variants():
        folder = firth.scratch / name
        model.save(str(folder), create_model_card=False)
        model = SentenceTransformer(str(folder))
        check_texts(firth, folder, model.encode_document(TEXTS), model.encode_query(QUERY))
        shutil.rmtree(folder)


def check_model2vec(firth: Firth) -> None:
    """A table of random rows, which tokens share and weight."""
    tokenizer = Tokenizer.from_pretrained(MINILM)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    random = np.random.default_rng(0)
    tokens = tokenizer.get_vocab_size()
    rows = random.normal(size=(5000, 32)).astype(np.float32)
    weights = random.uniform(0.1, 1, tokens).astype(np.float32)
    model = StaticModel(
        rows, tokenizer, normalize=True, weights=weights, token_mapping=random.integers(0, 5000, tokens)
    )
    model.save_pretrained(firth.scratch / "model2vec")
    check_texts(firth, firth.scratch / "model2vec", model.encode(TEXTS), model.encode(QUERY))


def check_layers(firth: Firth, name: str) -> None:
    """A word's vector is the mean of the states of the tokens that overlap it."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    network = AutoModel.from_pretrained(name)
    vectors = []
    for sentence in SENTENCES:
        start = sentence.index(WORD)
        inputs = tokenizer(sentence, return_offsets_mapping=True, return_tensors="pt")
        spans = inputs.pop("offset_mapping")[0]
        wanted = (spans[:, 0] < start + len(WORD)) & (spans[:, 1] > start)
        layers = network(**inputs, output_hidden_states=True).hidden_states
        vectors.append(unit([states[0, wanted].mean(dim=0).numpy() for states in layers]))
    rows = firth.run(f"hf:{name}", "context", WORD, *SENTENCES, "--all-layers")
    assert {row["layer"] for row in rows} == set(range(len(vectors[0]))), name
    cosines = np.einsum("ald,bld->lab", vectors, vectors)
    gap = max(abs(row["cosine"] - cosines[row["layer"], row["a"] - 1, row["b"] - 1]) for row in rows)
    assert gap <= LARGEST_GAP, f"{name}: a cosine is off by {gap}"
    text = " ".join(TEXTS[:-1])
    ids = [row["id"] for row in firth.run(f"hf:{name}", "tokenise", text, "--special")]
    assert ids == tokenizer(text)["input_ids"], f"{name}: the tokens differ"
    print(f"{Path(name).name}: cosines at every layer within {gap:.0e}", flush=True)


def main(program: Path) -> None:
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as scratch:
        firth = Firth(program, Path(scratch))
        for name, prompt in SENTENCE_MODELS.items():
            model = SentenceTransformer(name)
            documents = model.encode(TEXTS, prompt=prompt, batch_size=1)
            query = model.encode(QUERY, prompt="query: " if prompt else None)
            check_texts(firth, f"hf:{name}", documents, query, prompt)
        check_variants(firth)
        check_model2vec(firth)
        for name in LAYERED_MODELS:
            check_layers(firth, name)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
