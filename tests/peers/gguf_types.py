"""Every GGUF type that firth reads must give the numbers that Python's gguf package gives.

Usage: python gguf_types.py FIRTH_BINARY DATA_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

TYPES = "F32 F16 BF16 Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS".split()
TOKENS = ["<s>", "▁cat", "cat", "▁霧", *(f"▁word{number}" for number in range(60))]
DIMENSIONS = 512


def table(kind: gguf.GGMLQuantizationType, random: np.random.Generator) -> NDArray[Any]:
    """Quantised rows; or, for the types that the package can only read, random blocks with finite scales."""
    try:
        return np.asarray(gguf.quantize(random.normal(size=(len(TOKENS), DIMENSIONS)).astype(np.float32), kind))
    except NotImplementedError:
        values, size = gguf.GGML_QUANT_SIZES[kind]
        needed = len(TOKENS) * DIMENSIONS // values
        blocks = random.integers(0, 256, size=(2 * needed, size), dtype=np.uint8)
        with np.errstate(invalid="ignore"):
            is_finite = np.isfinite(gguf.dequantize(blocks, kind)).all(axis=1)
        return np.asarray(blocks[is_finite][:needed].reshape(len(TOKENS), -1))


def write(path: Path, kind: gguf.GGMLQuantizationType, random: np.random.Generator) -> None:
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_custom_alignment(64)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(TOKENS)
    writer.add_token_scores([0.0] * len(TOKENS))
    writer.add_tensor("output_norm.weight", np.ones(7, dtype=np.float32))
    writer.add_tensor("token_embd.weight", table(kind, random), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(firth: str) -> None:
    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for name in TYPES:
            path = Path(folder, f"{name}.gguf")
            write(path, gguf.GGMLQuantizationType[name], random)
            tensor = gguf.GGUFReader(path).tensors[1]
            answer = subprocess.check_output([firth, str(path), "vector", "--all", "--format", "json"])
            rows = json.loads(answer)["rows"]
            assert [row["word"] for row in rows] == TOKENS, name
            found = np.array([row["vector"] for row in rows], dtype=np.float32)
            np.testing.assert_array_equal(found, gguf.dequantize(tensor.data, tensor.tensor_type), err_msg=name)
            print(f"{name}: {found.size} numbers are equal")


if __name__ == "__main__":
    main(sys.argv[1])
