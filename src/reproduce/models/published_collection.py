"""Write the prediction files of all of a publisher's models, before and after a natural shift."""

from pathlib import Path

from reproduce.files import atomic
from reproduce.job import run
from reproduce.models.prediction_file import write_arrays
from reproduce.models.published import READERS

# A folder of the source with one file for each model, and what follows the model's name.
LISTINGS = {
    "imagenet_v2": ("data/predictions/imagenetv2-b-33", ".npy"),
    "cifar10_1": ("model_predictions/v6_predictions", "_predictions.json"),
}


def main(*, sources: list[Path], reader: str, folder: Path) -> None:
    listing, ending = LISTINGS[reader]
    with atomic(folder) as temporary:
        for file in sorted((sources[0] / listing).glob(f"*{ending}")):
            model = file.name.removesuffix(ending)
            for suffix, shifted in (("", False), (".shifted", True)):
                arrays = READERS[reader](*sources, model, shifted)
                write_arrays(temporary / f"{model}{suffix}.npz", **arrays)


if __name__ == "__main__":
    run(main)
