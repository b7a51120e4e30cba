"""Run each page's sh and python blocks in order, in one folder.

A text block is output of the block before it. It may leave out lines, or end one with "...".
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
GUIDES = ("sign-off", "input-files", "monitoring", "choosing-a-radius")
PAGES = ["README.md", *(f"docs/{name}.md" for name in GUIDES)]
COMMAND = f'shiftcert() {{ "{sys.executable}" -m shiftcert "$@"; }}\n'


def run_block(language, code, folder):
    shell = ["bash", "-euo", "pipefail", "-c", COMMAND + code]
    finished = subprocess.run(
        shell if language == "sh" else [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT / "src"), "COLUMNS": "80", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.returncode == 0, f"{code}\n{finished.stderr}"
    return " ".join(finished.stdout.split())


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    text = (ROOT / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert {"text"} < {language for language, _ in blocks} <= {"sh", "python", "text"}
    output = ""
    for language, content in blocks:
        if re.search("^(make|snakemake) ", content, re.MULTILINE):
            continue  # tests/workflow runs the workflow
        if language != "text":
            output = run_block(language, content, tmp_path)
            continue
        for line in content.splitlines():
            assert " ".join(line.removesuffix("...").split()) in output
