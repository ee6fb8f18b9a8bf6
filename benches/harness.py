"""What the benchmarks share: a release build, pinned peers, whole-process timing and a Markdown table.

This process imports only the standard library and stays small, because Linux counts a parent's memory towards
the peak of a child that it starts. Work that needs NumPy or a peer runs in the peers' environment.
"""

from __future__ import annotations

import os
import platform
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

PEERS = {
    "faiss-cpu": "1.16.1",
    "fasttext": "0.9.3",
    "gensim": "4.4.0",
    "numpy": "2.4.6",
    "onnxruntime": "1.32.0",
    "openTSNE": "1.0.4",
    "pyarrow": "27.0.0",
    "scikit-learn": "1.9.1",
    "scipy": "1.17.1",
    "umap-learn": "0.6.1",
    "tokenizers": "0.23.3",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """One process, from its start to its exit."""

    seconds: float
    peak_bytes: int
    output: str
    processor_seconds: float = 0.0


def log(message: str) -> None:
    """Tell whoever is watching, leaving standard output to the results."""
    print(message, file=sys.stderr, flush=True)


def scratch() -> Path:
    """The folder for generated inputs and the peers: $FIRTH_BENCH_DIR, or target/bench."""
    folder = Path(os.environ.get("FIRTH_BENCH_DIR", ROOT / "target" / "bench"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def data(name: str) -> Path:
    """A file of real data in $FIRTH_DATA."""
    path = Path(os.environ.get("FIRTH_DATA", "."), name)
    if not path.exists():
        sys.exit(f"{name} is needed: put it in the folder $FIRTH_DATA; docs/real-data.md says where it comes from")
    return path


def firth() -> Path:
    """The binary to measure: $FIRTH_BIN, or a fresh release build."""
    if binary := os.environ.get("FIRTH_BIN"):
        return Path(binary)
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "release", "firth")


def peers(*names: str) -> Path:
    """A Python that has these peers at their pinned versions, or $FIRTH_BENCH_PYTHON."""
    if ready := os.environ.get("FIRTH_BENCH_PYTHON"):
        return Path(ready)
    python = scratch() / "venv" / "bin" / "python"
    if not python.exists():
        venv.create(python.parent.parent, with_pip=True)
    pins = [f"{name}=={PEERS[name]}" for name in ("numpy", *names)]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *pins], stdout=sys.stderr, check=True)
    return python


def run(command: Command, stdin: str = "", env: Mapping[str, str] | None = None) -> Run:
    """Run a command to its end. If it fails, so does the benchmark."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        start = time.perf_counter()
        with subprocess.Popen(
            command, stdin=given, stdout=out, stderr=errors, env={**os.environ, **(env or {})}
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode(errors='replace')}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak_bytes, out.read().decode(), usage.ru_utime + usage.ru_stime)


def median(runs: Iterable[Run]) -> Run:
    """The run whose time is in the middle."""
    ordered = sorted(runs, key=lambda one: one.seconds)
    return ordered[len(ordered) // 2]


def machine() -> str:
    """The hardware, to print beside the figures."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return f"{model}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, {platform.system()}"


def duration(seconds: float) -> str:
    """A time to about three figures."""
    return (
        f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s" if seconds < 999 else f"{seconds:.0f} s"
    )


def megabytes(size: float) -> str:
    """A size in decimal megabytes."""
    return f"{size / 1e6:,.0f} MB"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table with its first column aligned left and the others right."""
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
