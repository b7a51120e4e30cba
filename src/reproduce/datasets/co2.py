"""Monthly carbon dioxide at Mauna Loa, from a Scripps release or from statsmodels' weekly copy."""

import logging
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from reproduce.files import write_json
from reproduce.job import JobError, run

# The release of early 2021, under the authors' name and under a mirror's.
PAPER_RELEASES = ("maunaloa.csv", "monthly_in_situ_co2_mlo_2021.csv")
CURRENT_RELEASE = "monthly_in_situ_co2_mlo.csv"

DATE_COLUMN, PPM_COLUMN = 3, 4
COLUMN_COUNTS = (10, 11)  # later releases add the station
MISSING = -99.99

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    """The measured months in time order, with dates as decimal years."""

    source: str
    years: list[float]
    ppm: list[float]


def read_scripps(path: Path) -> Record:
    """Read a release of the Scripps monthly in-situ file, leaving out the unmeasured months."""
    years: list[float] = []
    ppm: list[float] = []
    in_header = True
    for number, line in enumerate(path.read_text("utf-8", errors="replace").splitlines(), 1):
        fields = line.split(",")
        in_header = in_header and not fields[0].strip().isdigit()
        if in_header or not line.strip():
            continue
        year, value = _measurement(fields, f"{path}, line {number}")
        if years and year <= years[-1]:
            raise JobError(f"{path}, line {number}: the date {year} is not after {years[-1]}.")
        if value != MISSING:
            years.append(year)
            ppm.append(value)
    if not years:
        raise JobError(f"{path} holds no measurement. Is it the Scripps monthly in-situ file?")
    return Record(f"Scripps CO₂ Program, measured to {int(years[-1])}", years, ppm)


def _measurement(fields: list[str], where: str) -> tuple[float, float]:
    if len(fields) not in COLUMN_COUNTS:
        raise JobError(f"{where}: expected 10 or 11 columns, found {len(fields)}.")
    try:
        year, value = float(fields[DATE_COLUMN]), float(fields[PPM_COLUMN])
    except ValueError as error:
        raise JobError(f"{where}: {error}.") from error
    if not (math.isfinite(year) and (0 < value < math.inf or value == MISSING)):
        raise JobError(f"{where}: {value} ppm at {year} is not a measurement.")
    return year, value


def read_release(folder: Path) -> Record:
    """The 2021 release, which the paper used, if ``folder`` has it; else the current one."""
    for name in PAPER_RELEASES:
        if (folder / name).exists():
            return read_scripps(folder / name)
    if not (folder / CURRENT_RELEASE).exists():
        raise JobError(f"{folder} holds neither {PAPER_RELEASES[0]} nor {CURRENT_RELEASE}.")
    log.warning("Using the current Scripps release, whose values are revised from the paper's.")
    return read_scripps(folder / CURRENT_RELEASE)


def read_statsmodels() -> Record:
    """Monthly means of the weekly series of 1958 to 2001 that ships with statsmodels."""
    from statsmodels.datasets import co2  # a second to import, and only this reader needs it

    monthly = co2.load_pandas().data["co2"].resample("MS").mean().dropna()
    mid_month = monthly.index.year + (monthly.index.month - 0.5) / 12
    return Record("statsmodels' copy of the record to 2001", mid_month.tolist(), monthly.tolist())


def main(*, record: Path, folder: Path | None = None) -> None:
    """Write the Scripps record in ``folder``, or statsmodels' if there is no folder."""
    write_json(record, asdict(read_statsmodels() if folder is None else read_release(folder)))


if __name__ == "__main__":
    run(main)
