# The names by which jobs are run: code, environment, arguments and JOB.

from functools import partial

from snakemake_interface_executor_plugins.settings import DeploymentMethod

from reproduce.planning.calls import JOB, job_params
from reproduce.planning.gpus import count_gpus
from reproduce.planning.guard import Guard
from reproduce.planning.stamps import CodeStamps, stamped

USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
GUARD = Guard(workflow, SETTINGS, USES_CONDA)
STAMPS = CodeStamps(ROOT / "src", ROOT / "envs", Path("data/.stamps"))
arguments = partial(job_params, USES_CONDA)
# The priority of long jobs that little waits for, lest one of them run alone at the end.
LONG = 5
# Downloads go first of all, so that one that fails stops the run at its start.
DOWNLOAD = 20

# `make conda` links conda into the venv, which need not be activated.
os.environ.update(PATH=os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)]))

# A local job takes a card of its own. In a profile, any --resources flag would drop this limit.
if "gpu" not in workflow.global_resources:
    workflow.register_resource("gpu", max(1, count_gpus()))


def code(*modules, env, numerical=False):
    """The stamp of a job's code; `local` keeps a module's `prefix` off it."""
    return local(STAMPS(*modules, env=env, numerical=numerical))


def environment(wildcards, input):
    """The conda environment that a rule's `code` input names."""
    # No hook lies between the planning and the building of environments, but this call does.
    GUARD.before_conda()
    return str(ROOT / "envs" / f"{stamped(input.code).env}.yaml")
