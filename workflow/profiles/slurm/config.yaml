# snakemake --profile workflow/profiles/slurm --use-conda
# The default profile still applies. Name your account, and where jobs with and without a GPU go:
#   --default-resources slurm_account=... slurm_partition=... gpu_partition=... gpu_model=...
executor: slurm
jobs: 64
local-cores: 2
# Rules ask for more memory at each attempt, and training resumes from its last epoch.
retries: 2
latency-wait: 60
# Turn the workflow's limit of one GPU in all into one GPU for each job.
set-resource-scopes:
  gpu: local
# The default, sacct, hangs on a cluster without accounting.
slurm-status-command: squeue
# Pauses between looks grow to 180 s. Where squeue forgets a finished job within three times this
# first pause, the executor turns to sacct; so a shorter one could miss a job's end for ever.
slurm-init-seconds-before-status-checks: 70
