import subprocess

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from reproduce import results
from reproduce.files import read_json, write_json
from reproduce.results import Provenance, read_points, write_points, write_result


def test_json_and_tables_record_their_seed_confidence_and_versions(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b [1].parquet"]
    write_result(paths[0], {"x": 1}, seed=0, confidence=None)
    write_points(paths[1], {"x": np.array([0.5])}, seed=2, confidence=0.995)
    assert read_points(paths[1]) == {"x": [0.5]}
    sentence = str(Provenance.of(paths))
    assert sentence.startswith("Seeds 0, 2. Each bound holds with 99.5% confidence. Computed with")
    assert sentence.count(f"numpy {np.__version__}") == 1


def test_a_result_records_the_commit_and_whether_the_code_was_edited(tmp_path, monkeypatch):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=tmp_path, text=True)

    def recorded():
        write_result(tmp_path / "result.json", {}, seed=0, confidence=None)
        return read_json(tmp_path / "result.json")["provenance"]["commits"]

    monkeypatch.setattr(results, "_CHECKOUT", tmp_path)
    assert recorded() == []
    git("init")
    git("commit", "--allow-empty", "--no-verify", "--message", "Start")
    commit = git("log", "--format=%h").strip()
    assert recorded() == [commit]
    (tmp_path / "Snakefile").touch()
    assert recorded() == [f"{commit} with uncommitted edits"]


def test_results_of_version_0_1_open_and_claim_nothing_that_they_lack(tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.json", tmp_path / "c.parquet"]
    write_json(paths[0], {"confidence": 0.99})
    write_json(paths[1], [{"metric": "error"}])
    pq.write_table(pa.table({"kind": ["unseen"], "radius": [0.5]}), paths[2])
    assert read_points(paths[2]) == {"kind": ["unseen"], "radius": [0.5]}
    assert str(Provenance.of(paths)) == (
        "Each bound holds with 99% confidence. Computed with versions that were not recorded."
    )


def test_a_table_of_version_0_2_opens_with_its_provenance(tmp_path):
    """Written as that version's `write_points` did, whatever today's does."""
    path = tmp_path / "points.parquet"
    recorded = '{"seeds": [3], "confidences": [0.99], "versions": ["shiftcert 0.2.0"]}'
    table = pl.DataFrame({"kind": ["unseen"], "radius": [0.5]})
    table.write_parquet(path, metadata={"provenance": recorded})
    assert read_points(path) == {"kind": ["unseen"], "radius": [0.5]}
    for expected in ("Seed 3", "99%", "shiftcert 0.2.0"):
        assert expected in str(Provenance.of([path]))
