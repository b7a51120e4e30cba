"""Fetch a published model from the mirror folder, or else from the Hugging Face hub."""

import os
import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download, is_offline_mode
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

from reproduce.files import atomic, read_json
from reproduce.job import JobError, run

# Weights, settings and vocabularies; neither pickles nor code.
PATTERNS = ["*.safetensors", "*.json", "*.txt", "*.model"]
# Asked for by name, since some mirrors of the hub serve files but do not list them.
PREPROCESSING = [
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt"),
    *("spm.model", "spiece.model", "sentencepiece.bpe.model", "tokenizer.model"),
    *("preprocessor_config.json", "processor_config.json"),
]
# The hub answers 404 for a file that a model lacks, and some mirrors 403.
ABSENT = (403, 404)


def main(*, name: str, folder: Path, revision: str | None = None) -> None:
    mirror = os.environ.get("SHIFTCERT_DATA_MIRROR")
    mirrored = Path(mirror, "weights", name) if mirror else None
    source = mirrored if mirrored and mirrored.is_dir() else download(name, revision)
    files = sorted(file for pattern in PATTERNS for file in source.glob(pattern))
    if not any(file.suffix == ".safetensors" for file in files):
        raise JobError(f"{name} has no .safetensors file in {source}; pickles are not read")
    if source / "config.json" not in files:
        raise JobError(f"{name} has no config.json in {source}")
    with atomic(folder) as temporary:
        temporary.mkdir()
        for file in files:
            shutil.copyfile(file, temporary / file.name)
    print(f"Copied {name} from {source}")


def download(name: str, revision: str | None = None) -> Path:
    """The model's folder in the hub client's cache, at ``revision`` or else at its main branch."""
    file = "config.json"
    try:
        folder = Path(hf_hub_download(name, file, revision=revision)).parent
        commit = folder.name  # so that all files are of one commit, even if the branch moves
        for file in ("model.safetensors", *PREPROCESSING):
            _download_if_present(name, file, commit)
        if not (folder / "model.safetensors").exists():
            file = "model.safetensors.index.json"
            _download_if_present(name, file, commit)
            shards = read_json(folder / file)["weight_map"] if (folder / file).exists() else {}
            for file in sorted(set(shards.values())):
                hf_hub_download(name, file, revision=commit)
    except Exception as error:  # The client passes on those of its several HTTP libraries.
        reason = " ".join(str(error.__cause__ or error).split())[:300]
        raise JobError(
            f"{file} of {name} at {revision or 'main'} could not be fetched from the Hugging Face "
            f"hub: {reason}\nRun again to retry, or put the model's files in weights/{name} of "
            f"your mirror folder. For a folder of your own, write ./{name}."
        ) from error
    return folder


def _download_if_present(name: str, file: str, commit: str) -> None:
    """Pass over a file that the model lacks, but not one that the network failed to bring."""
    try:
        hf_hub_download(name, file, revision=commit)
    except EntryNotFoundError as error:
        answer = error if isinstance(error, HfHubHTTPError) else error.__cause__
        absent = isinstance(answer, HfHubHTTPError) and answer.response.status_code in ABSENT
        if not (absent or is_offline_mode()):
            raise


if __name__ == "__main__":
    run(main)
