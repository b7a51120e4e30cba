# Without software-env, turning --use-conda on or off reruns nothing. An edit to envs/ still does,
# through the code stamps.
rerun-triggers: [mtime, params, input, code]
rerun-incomplete: true
# Compare contents, so that touching a file reruns nothing. ImageNet's split is over 6 GB.
max-checksum-file-size: 32GB
# The default starts a solver for each choice of jobs.
scheduler: greedy
