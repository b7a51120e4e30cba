"""The whole workflow at tiny scale. All tests that need a finished run share one, in this file."""

import json
import shutil

import numpy as np
import pytest
from matplotlib.image import imread

pytestmark = pytest.mark.slow

FIGURES = [f"fig{number:02}" for number in range(1, 15)]
CERTIFICATE = "results/certificates/coloured_mnist_mlp.json"


def model_work(jobs):
    return {job for job in jobs if job.startswith(("train_", "predict_", "merge_", "prepare_"))}


def test_every_figure_is_drawn_with_its_numbers(finished_run):
    folder = finished_run.root / "figures/tiny"
    for name in [*FIGURES, "gp_synthetic", "gp_heart_rate", "gp_co2", "gp_mnist"]:
        pictures = list(folder.glob(f"{name}*.png"))
        assert pictures, name
        for picture in pictures:
            assert imread(picture).std() > 0.02
            assert picture.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
            assert len(picture.with_suffix(".csv").read_text().splitlines()) > 1


def test_findings_cover_both_papers(finished_run):
    folder = finished_run.root / "figures/tiny"
    findings = json.loads((folder / "findings.json").read_text())["findings"]
    assert all(author in str(findings) for author in ("Weber", "Stephenson"))
    assert (folder / "findings.md").read_text().count("\n### ") == len(findings)


def test_a_benchmark_holds_its_jobs_memory(finished_run):
    table = finished_run.root / "data/tiny/benchmarks/train_model/digits_cnn.tsv"
    names, values = (line.split("\t") for line in table.read_text().splitlines())
    assert float(values[names.index("max_rss")]) > 50  # in MB; importing torch takes more


def test_a_live_run_refuses_a_second_and_a_killed_one_resumes(resumed_run, finished_run):
    assert "cannot be locked" in resumed_run.rival
    assert "prepare_split:coloured_mnist,train" not in finished_run.jobs_in(resumed_run.output)
    log = finished_run.root / "data/tiny/logs/train_model/coloured_mnist_mlp.log"
    assert "Resuming after epoch 1" in log.read_text()
    assert not list(finished_run.root.rglob(".partial-*"))


def test_as_a_module_elsewhere_it_gives_the_results_of_the_resumed_run(finished_run, elsewhere):
    (elsewhere.root / "Snakefile").write_text(
        f"""
module shiftcert:
    snakefile: "{finished_run.root}/Snakefile"
    config: config
    prefix: "theirs"

use rule * from shiftcert as shiftcert_*

rule mine:
    input: "theirs/data/tiny/{CERTIFICATE}"
    output: "mine.txt"
    shell: "echo ${{{{PYTHONPATH:-}}}} > {{output}}"
"""
    )
    elsewhere.run("mine")
    theirs = type(elsewhere)(elsewhere.root / "theirs")
    assert theirs.results().items() <= finished_run.results().items()
    assert str(finished_run.root) not in (elsewhere.root / "mine.txt").read_text()


def test_the_report_tells_of_the_stored_results_and_not_of_its_own_call(built):
    built.run("--report", "report.html", config=["seed=7", "confidence=0.5"])
    page = (built.root / "report.html").read_text()
    for expected in (
        "fig04_coloured_mnist.png",
        "fig02_auc_ours.csv",
        "gp_co2.png",
        "findings.html",
        np.__version__,
    ):
        assert expected in page
    assert page.count("Seed 0. Each bound holds with 99% confidence.") > len(FIGURES)
    assert "Seed 7" not in page
    assert "50% confidence" not in page


def test_a_second_seed_has_its_own_folder_and_reaches_the_figures_and_findings(built):
    seeds = ["seeds=[0,3]"]
    jobs = built.jobs("fig04", config=seeds)
    assert {job for job in jobs if not job.startswith("seed3_")} == {"plot_fig04"}
    first, second = (
        json.loads((built.root / folder / CERTIFICATE).read_text())
        for folder in ("data/tiny", "data/tiny/seeds/3")
    )
    assert (first["provenance"]["seeds"], second["provenance"]["seeds"]) == ([0], [3])
    assert first["metrics"]["jsd"]["estimate"] != second["metrics"]["jsd"]["estimate"]
    caption = built.root / "figures/tiny/fig04_coloured_mnist.caption.txt"
    assert "Seeds 0, 3." in caption.read_text()
    planned = built.jobs("-n", "findings", config=seeds)
    assert planned >= {"seed3_judge_certificate_claims", "seed3_assess_gp_claims", "write_findings"}


def test_a_touch_a_comment_another_device_and_leaving_off_conda_rerun_nothing(built):
    for path in [*built.root.glob("src/**/*.py"), *built.root.glob("envs/*.yaml")]:
        built.append(path, "# a comment")
    built.append("workflow/rules/train.smk", "# a comment")
    for path in [*built.root.glob("data/tiny/datasets/*/*"), built.root / "config.yaml"]:
        path.touch()
    # A run with --use-conda differs only in the environment that its records name.
    records = [path for path in built.root.glob(".snakemake/metadata/**/*") if path.is_file()]
    assert records
    for path in records:
        record = json.loads(path.read_text())
        assert "software_stack_hash" in record
        path.write_text(json.dumps(record | {"software_stack_hash": "conda"}))
    assert built.jobs("-n", config=["device=cpu"]) == set()


def test_an_edited_figure_is_redrawn_alone_and_wandb_only_logs(built, monkeypatch):
    for kind in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"WANDB_{kind}_DIR", str(built.root))
    built.append("src/reproduce/figures/weber/slack.py", "EDITED = True")
    receipts = [f"data/tiny/wandb/offline/{name}.json" for name in ("results", "train_digits_cnn")]
    jobs = built.jobs(*receipts, "findings", config=["wandb=offline"])
    assert jobs == {"plot_fig12", "log_results", "log_training:digits_cnn"}
    assert all(json.loads((built.root / path).read_text())["logged"] for path in receipts)
    assert len(list(built.root.glob("data/tiny/wandb/offline/wandb/offline-run-*"))) == 2


@pytest.mark.parametrize("change", ["mathematics", "environment", "confidence"])
def test_certificates_and_figures_rerun_without_the_models(built, change):
    if change == "mathematics":
        built.append("src/shiftcert/bounds/gramian.py", "EDITED = True")
    if change == "environment":
        built.append("envs/analysis.yaml", "      - rich")
    jobs = built.jobs("-n", config=["confidence=0.9"] if change == "confidence" else [])
    assert jobs >= {"certify_model:digits_cnn", *(f"plot_{figure}" for figure in FIGURES[:12])}
    assert not model_work(jobs)
    assert not {job for job in jobs if job.startswith(("audit_", "flip_"))}


def test_a_models_code_or_settings_retrain_that_model_and_its_title_does_not(built):
    built.append("src/reproduce/models/families/cnn.py", "EDITED = True")
    built.edit("tiny.yaml", "epochs: 5, batch_size: 32", "epochs: 4, batch_size: 32")
    built.edit("tiny.yaml", "MLP (8)", "Small MLP")
    jobs = built.jobs("-n")
    trained = {job for job in jobs if job.startswith("train_")}
    assert trained == {"train_model:digits_cnn", "train_model:breast_cancer_linear"}
    assert jobs >= {"certify_model:digits_cnn", "plot_fig03", "plot_fig04"}
    assert not [job for job in jobs if "coloured_mnist" in job or job.startswith("prepare_")]
    assert "plot_fig05" not in jobs


def test_a_shipped_model_runs_from_finished_weights_or_two_files(built):
    import torch
    from safetensors.torch import load_file

    data = built.root / "data/tiny"
    weights = load_file(data / "models/breast_cancer_linear/current/weights.safetensors")
    torch.save(weights, built.root / "mine.pt")
    shutil.copy(data / "predictions/coloured_mnist_mlp.npz", built.root / "same.npz")
    shutil.copy(data / "predictions/coloured_mnist_mlp.flipped.npz", built.root / "swapped.npz")
    before = built.results()
    tables = ["certificates/breast_cancer_linear.json", "mixtures/coloured_mnist_mlp.parquet"]
    for table in tables:
        (data / "results" / table).unlink()
    shutil.rmtree(data / "models")
    shutil.rmtree(data / "predictions")
    files = {"predictions": "same.npz", "flipped_predictions": "swapped.npz"}
    files["options"] = {"label": "labels"}  # This model is always right, which raises a question.
    own = {"breast_cancer_linear": {"weights": "mine.pt"}, "coloured_mnist_mlp": files}
    built.edit("config.yaml", "models: {}", f"models: {json.dumps(own)}")
    jobs = built.jobs(*(f"data/tiny/results/{table}" for table in tables))
    assert "import_flipped_predictions:coloured_mnist_mlp" in jobs
    assert not [job for job in jobs if job.startswith("train_model")]
    assert built.results() == before


def test_a_shift_outside_its_certificate_fails_the_run(built):
    built.append("src/reproduce/experiments/weber/label_distributions.py", "UNSEEN_LOSS = 5")
    output = built.run("fig03", succeeds=False)
    assert "outside" in output
    assert "rule plot_fig03" not in output
