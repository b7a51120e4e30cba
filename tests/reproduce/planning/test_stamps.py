from pathlib import Path

import pytest

from reproduce.planning.stamps import CodeStamps

FILES = {
    "src/project/__init__.py": "",
    "src/project/job.py": (
        '"""A job."""\nfrom project import near\nfrom .lazy import later\n'
        "from library import used, part\n"
    ),
    "src/library/__init__.py": "import lazy_loader\n",
    "src/library/__init__.pyi": "from .one import used\nfrom .other import unused\n",
    "src/library/one.py": "used = 1\n",
    "src/library/other.py": "unused = 1\n",
    "src/library/part/__init__.py": "import lazy_loader\n",
    "src/library/part/__init__.pyi": "from .inner import value\n",
    "src/library/part/inner.py": "value = 1\n",
    "src/project/near.py": "def f():\n    import project.far\n    return 1\n",
    "src/project/far.py": "import numpy\nLIMIT = 1\n",
    "src/project/lazy/__init__.py": "from ..beyond import later\n",
    "src/project/beyond.py": "later = 1\n",
    "src/project/unrelated.py": "x = 1\n",
    "envs/base.yaml": "dependencies: [numpy]\n",
}


@pytest.fixture
def stamp(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def state():
        code = CodeStamps(tmp_path / "src", tmp_path / "envs", tmp_path / "stamps")
        path = Path(code("project.job", env="base"))
        return path.read_text(), path.stat().st_ino, path.stat().st_mtime_ns

    return state


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("src/project/job.py", "A job.", "Other words."),
        ("src/project/near.py", "return 1", "return (1)  # why"),
        ("src/project/near.py", "():\n", '():\n    """Now documented."""\n'),
        ("src/project/unrelated.py", "1", "2"),
        ("src/library/other.py", "1", "2"),
        ("envs/base.yaml", "]", "]  # why"),
    ],
)
def test_edits_without_effect_leave_the_stamp_untouched(tmp_path, stamp, name, old, new):
    before = stamp()
    (tmp_path / name).write_text(FILES[name].replace(old, new))
    assert stamp() == before


@pytest.mark.parametrize(
    "name",
    [
        "src/project/near.py",
        "src/project/far.py",
        "src/project/beyond.py",
        "src/library/one.py",
        "src/library/part/inner.py",
        "envs/base.yaml",
    ],
)
def test_an_edit_to_anything_reachable_changes_the_stamp(tmp_path, stamp, name):
    before = stamp()
    (tmp_path / name).write_text(FILES[name].replace("1", "2").replace("[numpy]", "[scipy]"))
    assert stamp()[0] != before[0]


TRAINING = """from reproduce.job import JobError, progress
def fit(rows):
    if not rows:
        raise JobError("no rows")
    for row in progress(rows, "Training"):
        print("a step")
        rate = 0.1
"""
PINS = "dependencies: [python=3.11, {pip: [gpytorch==1.1, torch==2.1]}]"


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("no rows", "there are no rows", False),
        ('"Training"', 'f"{len(rows)} rows"', False),
        ('print("a step")', 'print("one step")\n        logging.info("more")', False),
        ("JobError, progress", "JobError, progress, warn", False),
        ("PLUMBING = 1", "PLUMBING = 2", False),
        ("gpytorch==1.1", "gpytorch==1.2", False),
        ("torch==2.1", "torch==2.2", True),
        ("0.1", "0.2", True),
        ("progress(rows", "progress(rows[1:]", True),
        ("not rows", "rows", True),
        ("rate = 0.1", "rate = 0.1\n        log.append(rate)", True),
    ],
)
def test_a_numerical_stamp_follows_only_what_can_change_numbers(tmp_path, old, new, matters):
    files = {"reproduce/fit.py": TRAINING, "reproduce/job.py": "PLUMBING = 1", "base.yaml": PINS}
    (tmp_path / "reproduce").mkdir()

    def digest(edit):
        for name, text in files.items():
            (tmp_path / name).write_text(edit(text))
        code = CodeStamps(tmp_path, tmp_path, tmp_path / "stamps")
        return Path(code("reproduce.fit", env="base", numerical=True)).read_text()

    assert any(old in text for text in files.values())
    assert (digest(str) != digest(lambda text: text.replace(old, new))) == matters
