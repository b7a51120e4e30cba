import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

from reproduce.datasets import co2
from reproduce.fetching import fetch
from reproduce.fetching.sources import read_sources
from reproduce.job import JobError


@pytest.mark.parametrize("text", ["<html>\n", "1958, 04, 21290, 1958.28, 31"])
def test_another_file_or_one_that_is_cut_off_is_refused(tmp_path, text):
    (tmp_path / "maunaloa.csv").write_text(text)
    with pytest.raises((JobError, ValueError)):
        co2.read_release(tmp_path)


def test_the_release_of_2021_is_read(mirror):
    """The count and mean before 2004 are those of an independent NumPy prototype."""
    record = co2.read_release(mirror / "co2")
    training = np.array(record.ppm)[np.array(record.years) < 2004]
    assert record.source.endswith("2021")
    assert (len(training), training.mean()) == (545, pytest.approx(341.3385871559633))


def test_the_authors_file_is_the_release_of_2021(mirror, tmp_path):
    table = Path(__file__).parents[3] / "data" / "sources.yaml"
    ((name, checksum),) = read_sources(table)["co2"].files.items()
    path = shutil.copy(mirror / "co2" / "monthly_in_situ_co2_mlo_2021.csv", tmp_path / name)
    assert checksum == f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    assert co2.read_release(tmp_path).source.endswith("2021")


def test_a_mirrors_copy_that_lacks_some_years_is_refused(tmp_path, monkeypatch):
    (tmp_path / "co2").mkdir()
    copy = tmp_path / "co2/monthly_in_situ_co2_mlo_2021.csv"
    copy.write_text("1958, 04, 21290, 1958.2877, 317.45, 315.16, 317.30, 314.99, 317.45, 315.16\n")
    monkeypatch.setenv("SHIFTCERT_DATA_MIRROR", str(tmp_path))
    with pytest.raises(JobError, match=copy.name):
        fetch.main(table=None, source="co2", output=tmp_path / "raw/co2")


def test_statsmodels_weeks_become_months():
    """April 1958 has the weekly values 317.3, 317.6, 317.5 and 316.4 in statsmodels' file."""
    record = co2.read_statsmodels()
    assert record.years[1] == pytest.approx(1958 + 3.5 / 12)
    assert record.ppm[1] == pytest.approx(317.2)
    assert int(record.years[-1]) == 2001
    assert np.isfinite(record.ppm).all()
