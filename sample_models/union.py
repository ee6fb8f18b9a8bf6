#!/usr/bin/env python3
"""Build union/ from the State of the Union addresses. union.md says where to get them."""

import argparse
import subprocess
import tempfile
from pathlib import Path

TRAINING = (
    "--from 1790,1861,1914,1970 --method svd --dim 50 --min-count 20 --window 5 --noise"
    " --counts none --no-context-vectors --no-concordance"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addresses", type=Path, help="a folder with a text file for each, its year in its name")
    parser.add_argument("--firth", default="firth", help="the program to train with")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_suffix(""))
    arguments = parser.parse_args()

    arguments.output.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([arguments.firth, "periods", arguments.addresses, *TRAINING.split(), "-o", scratch], check=True)
        for full in sorted(Path(scratch).iterdir()):
            half = arguments.output / full.name
            subprocess.run([arguments.firth, "--force", full, "save", half, "--half"], check=True)


if __name__ == "__main__":
    main()
