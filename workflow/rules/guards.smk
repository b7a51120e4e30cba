# What happens before any work, and after a failure. Included after all rules that run jobs.

import atexit

from reproduce.planning.cluster import place_gpu_jobs
from reproduce.planning.locks import clear_stale_locks

for each in workflow.rules:
    if each.shellcmd == JOB:
        place_gpu_jobs(each.resources)

if workflow.is_main_process and workflow.modifier.is_main_snakefile():
    clear_stale_locks(Path(".snakemake"))
    atexit.register(GUARD.at_exit)


onstart:
    GUARD.on_start()


onerror:
    GUARD.on_error()
