"""Which trained weights a run keeps although the code has changed, and what the plan says of it."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reproduce import trainings


@dataclass(frozen=True)
class KeptWeights:
    """``folder`` holds a folder for each model, and ``code`` the hash of each one's code today."""

    settings: Mapping[str, Any]
    folder: Path
    code: Mapping[str, str]

    def code_of(self, name: str) -> str:
        """The code whose weights serve. Only those that took a GPU outlast an edit to it."""
        if not self._is_costly(name) or name in self.settings["retrain"]:
            return self.code[name]
        return trainings.code_to_keep(self.folder / name, self._job(name), self.code[name])

    def is_older(self, name: str) -> bool:
        return self.code_of(name) != self.code[name]

    def notes(self) -> list[str]:
        older = list(filter(self.is_older, self.code))
        unusable = [
            str(self.folder / name / trainings.WEIGHTS)
            for name in filter(self._is_costly, self.code)
            if trainings.has_unusable_weights(self.folder / name, self._job(name))
        ]
        notes = []
        if older:
            notes.append(
                "Weights from older code are used, as long as their data is the same, for "
                f"{', '.join(older)}. To train them again with today's code, run with "
                f"--config retrain={','.join(older)}"
            )
        if unusable:
            notes.append(
                "Weights of an earlier version are kept but not used, since nothing shows that "
                f"today's settings made them: {', '.join(unusable)}. To use such a file, give it "
                "as its model's `weights` in config.yaml."
            )
        return [
            textwrap.fill(note, 100, break_long_words=False, break_on_hyphens=False)
            for note in notes
        ]

    def _is_costly(self, name: str) -> bool:
        wants_gpu: bool = self.settings["models"][name].get("gpu", False)
        return wants_gpu and self.settings["scale"] != "rehearsal"

    def _job(self, name: str) -> dict[str, Any]:
        """The settings that the training job gets."""
        model = self.settings["models"][name]
        return {
            "family": model["family"],
            "options": model.get("options", {}),
            "training": model["training"],
            "seed": self.settings["seed"],
        }
