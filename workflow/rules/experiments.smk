# Each file of workflow/experiments holds an experiment's rules, and adds its figures.

for experiment_file in sorted(ROOT.glob("workflow/experiments/[!.]*.smk")):

    include: experiment_file
