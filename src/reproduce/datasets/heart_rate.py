"""Hourly heart rates of ICU patients (PhysioNet/CinC Challenge 2019), or simulated ones."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from reproduce.files import write_json
from reproduce.job import JobError, run
from reproduce.seeds import seed_for

TREND_READINGS = 6
TREND_BPM_PER_HOUR = 1.0
RISES_TO_BPM, FALLS_BELOW_BPM = 115, 80


@dataclass(frozen=True)
class Patient:
    """The hours since admission at which a heart rate was recorded, and those rates."""

    name: str
    hours: list[float]
    bpm: list[float]
    simulated: bool = False

    @property
    def trend(self) -> str:
        """How the record ends: "rising" to a high rate, "falling" to a low one, or "other"."""
        last = slice(-TREND_READINGS, None)
        slope = np.polyfit(self.hours[last], self.bpm[last], deg=1)[0]
        if slope >= TREND_BPM_PER_HOUR and self.bpm[-1] >= RISES_TO_BPM:
            return "rising"
        if slope <= -TREND_BPM_PER_HOUR and self.bpm[-1] < FALLS_BELOW_BPM:
            return "falling"
        return "other"


def read_patient(path: Path) -> Patient:
    """Read one of the challenge's pipe-separated files, leaving out the hours with no rate."""
    table = np.genfromtxt(path, delimiter="|", names=True, loose=False)
    recorded = table[~np.isnan(table["HR"])]
    hours, bpm = recorded["ICULOS"].tolist(), recorded["HR"].tolist()
    if len(bpm) < TREND_READINGS or len(set(bpm)) == 1:
        raise JobError(f"{path} needs at least {TREND_READINGS} heart rates, not all equal.")
    return Patient(path.stem, hours, bpm)


def read_patients(folder: Path) -> list[Patient]:
    """Every patient under ``folder``, in order of name."""
    paths = sorted(folder.rglob("p*.psv"), key=lambda path: path.name)
    if not paths:
        raise JobError(f"{folder} holds no patient file named like p000001.psv.")
    return [read_patient(path) for path in paths]


def simulate_patients(seed: int) -> list[Patient]:
    """Two made-up records of 32 hours around 95 bpm: one ends near 121, the other near 72."""
    rng = np.random.default_rng(seed_for(seed, "simulated patients"))
    hours = np.arange(1.0, 33.0)
    ending = np.clip((hours - 25) / 7, 0, None)
    patients = []
    for name, final_bpm in (("A", 121), ("B", 72)):
        resting = 95 + 5 * np.sin(hours / 2.5 + rng.uniform(0, 2 * np.pi))
        bpm = resting + ending * (final_bpm - resting) + rng.normal(0, 1.5, hours.size)
        patients.append(Patient(name, hours.tolist(), bpm.round().tolist(), simulated=True))
    return patients


def main(*, patients: Path, seed: int, folder: Path | None = None) -> None:
    """Write the patients in ``folder``, or simulated ones if there is no folder."""
    records = simulate_patients(seed) if folder is None else read_patients(folder)
    write_json(patients, [asdict(patient) | {"trend": patient.trend} for patient in records])


if __name__ == "__main__":
    run(main)
