# snakemake --profile workflow/profiles/slurm --use-conda
# The default profile still applies. Name your account, and where jobs with and without a GPU go:
#   --default-resources slurm_account=... slurm_partition=... gpu_partition=... gpu_model=...
executor: slurm
jobs: 64
# No limit in practice. Without one, a dry run would plan every job with one thread.
cores: 4096
local-cores: 2
# Rules ask for more memory at each attempt, and training resumes from its checkpoint.
retries: 2
latency-wait: 60
# Turn the workflow's limit of one GPU in all into one GPU for each job.
set-resource-scopes:
  gpu: local
