"""Write envs/*.yaml from the groups env-* of pyproject.toml, at the versions of requirements.lock.

The packages come from PyPI, as the venv's do. So both routes run the same builds, and on Linux
torch is a CUDA build whether or not the machine that installs it has a GPU.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEAD = """\
# Written by `make lock` from the group env-{name} of pyproject.toml.
channels: [conda-forge]
dependencies:
  - python=3.11.17
  - pip=26.2.1
  - pip:
"""

for name in ("analysis", "data", "torch"):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--group", f"env-{name}", "--quiet"]
    command += ["--constraints", "requirements.lock", "--no-annotate", "--no-header"]
    command += ["--universal", "--python-version", "3.11"]
    pins = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    lines = "".join(f"      - {pin}\n" for pin in pins)
    (ROOT / f"envs/{name}.yaml").write_text(HEAD.format(name=name) + lines)
