"""How every job starts: ``python -m reproduce MODULE ...`` runs that module as a script."""

import gc
import runpy
import sys
import warnings

# A job's imports make millions of objects that last. Searching those for garbage, meanwhile and
# again at exit, would take a quarter of a small job's time.
gc.set_threshold(100_000)
# Importing GPyTorch raises this before a job has its log, and no user can act on it.
warnings.filterwarnings("ignore", r".*torch\.jit\.script", FutureWarning)
module = sys.argv.pop(1)
runpy.run_module(module, run_name="__main__", alter_sys=True)
gc.freeze()
