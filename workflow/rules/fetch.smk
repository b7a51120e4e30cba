# From a publisher, a mirror or the user's folder to the prepared splits of each data set.

from reproduce.fetching.sources import raw_folder, read_sources

DATASETS = SETTINGS["datasets"]
IS_REHEARSAL = SETTINGS["scale"] == "rehearsal"
SOURCES_TABLE = SETTINGS.get("sources_file")
SOURCES = read_sources(SOURCES_TABLE)

# Stamps must exist before Snakemake lists their folder, so an input function cannot write them.
READER_CODE = {
    name: code(
        "reproduce.datasets.prepare",
        f"reproduce.datasets.{entry['reader']}",
        env="data",
        numerical=True,
    )
    for name, entry in DATASETS.items()
}

# Not a param: where the same bytes come from must not rerun anything.
if SETTINGS["mirror"]:
    os.environ.update(SHIFTCERT_DATA_MIRROR=SETTINGS["mirror"])

# The folder that holds a source's files.
raw = lambda source: f"{raw_folder(SETTINGS)}/{source}"
raw_folders = lambda entry: [raw(source) for source in entry["sources"]]


# Only a change in which files are wanted fetches again; new addresses or download code do not.
rule fetch_source:
    output:
        output=directory(raw("{source}")),
    log:
        f"{DATA}/logs/fetch_source/{{source}}.log",
    wildcard_constraints:
        source="|".join(SOURCES),
    priority: DOWNLOAD
    localrule: True
    conda:
        "../../envs/data.yaml"
    params:
        **arguments(
            "reproduce.fetching.fetch",
            table=SOURCES_TABLE,
            given=lambda wildcards: str(SOURCES[wildcards.source].given(SETTINGS) or "") or [],
        ),
        files=lambda wildcards: SOURCES[wildcards.source].files,
        members=lambda wildcards: SOURCES[wildcards.source].members,
    shell:
        JOB


# Ahead of training, so that bad or partial data stops the run at its start.
rule prepare_split:
    input:
        sources=lambda wildcards: raw_folders(DATASETS[wildcards.dataset]),
        code=lambda wildcards: READER_CODE[wildcards.dataset],
    output:
        output=f"{DATA}/datasets/{{dataset}}/{{split}}.parquet",
    log:
        f"{DATA}/logs/prepare_split/{{dataset}}.{{split}}.log",
    benchmark:
        f"{DATA}/benchmarks/prepare_split/{{dataset}}.{{split}}.tsv"
    wildcard_constraints:
        dataset="|".join(DATASETS),
        split="train|test|flipped",
    priority: 10
    conda:
        environment
    resources:
        mem_mb=lambda wildcards, attempt: 3000 * attempt,
        runtime=60,
    params:
        **arguments(
            reader=lambda wildcards: DATASETS[wildcards.dataset]["reader"],
            splits=lambda wildcards: DATASETS[wildcards.dataset]["splits"],
            rows=lambda wildcards: DATASETS[wildcards.dataset]["rows"],
            options=lambda wildcards: DATASETS[wildcards.dataset].get("options", {}),
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB
