"""How every job starts: python -m reproduce MODULE LOG SETTINGS OFFERED."""

import gc
import sys
from importlib import import_module

from reproduce.job import run

# A job's imports make millions of objects that last. Searching those for garbage, meanwhile and
# again at exit, would take a quarter of a small job's time.
gc.set_threshold(100_000)
run(import_module(sys.argv[1]).main, *sys.argv[2:])
gc.freeze()
