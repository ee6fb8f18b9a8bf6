"""Run every check in this folder, each of which compares firth with another program.

Usage: python run.py FIRTH DATA_FOLDER

A check lists the real data that it reads on a line of its docstring that starts with "Needs:". If a file is absent
the check is skipped by name, unless FIRTH_REQUIRE_DATA is set.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def needs(check: Path) -> list[str]:
    line = re.search(r"^Needs: (.*)", check.read_text(encoding="utf-8"), re.MULTILINE)
    return line[1].split() if line else []


def main(firth: Path, data: Path) -> None:
    here = Path(__file__)
    failed = []
    for check in sorted(set(here.parent.glob("*.py")) - {here}):
        absent = [name for name in needs(check) if not (data / name).exists()]
        if absent and "FIRTH_REQUIRE_DATA" not in os.environ:
            print(f"skipped {check.name}: {absent[0]} is not in {data}", flush=True)
        elif subprocess.run([sys.executable, check, firth, data], check=False).returncode != 0:
            failed.append(check.name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
