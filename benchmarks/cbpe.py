"""NannyML's estimate of the error, as JSON. Run by `beside_nannyml` in NannyML's environment."""

import json
import os
import sys
import time

os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"

import nannyml
import pandas as pd

source_file, target_file, rows = sys.argv[1:]
start = time.perf_counter()
source, target = pd.read_parquet(source_file), pd.read_parquet(target_file)
estimator = nannyml.CBPE(
    metrics=["accuracy"],
    y_pred_proba="score",
    y_pred="prediction",
    y_true="label",
    problem_type="classification_binary",
    chunk_size=int(rows),
)
accuracy = estimator.fit(source).estimate(target).filter(period="analysis").to_df()["accuracy"]
seconds = time.perf_counter() - start
names = {
    "estimate": "value",
    "lower": "upper_confidence_boundary",
    "upper": "lower_confidence_boundary",
}
windows = pd.DataFrame({ours: 1 - accuracy[theirs] for ours, theirs in names.items()})
json.dump({"windows": windows.to_dict("records"), "seconds": seconds}, sys.stdout)
