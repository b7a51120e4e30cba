# The files of a figure, for the rules of both papers.

# Printed across each picture.
MARK = "rehearsal" if SETTINGS["scale"] == "rehearsal" else ""


def figure_files(name):
    return [f"{FIGURES}/{name}.{suffix}" for suffix in ("pdf", "png", "csv", "caption.txt")]


def figure_outputs(figures, *, category):
    """A plotting rule's outputs, from each figure's name to its number and what it shows."""
    outputs = {"pdf": [], "png": [], "csv": [], "caption": []}
    for name, (number, shows) in figures.items():
        pdf, png, csv, caption = figure_files(name)
        labels = {"Figure": number, "Shows": shows}
        # Snakemake looks for a caption among the workflow's sources, unless its path is absolute.
        written = os.path.abspath(workflow.modifier.modify_path(caption, "output"))
        png = report(png, caption=written, category=category, labels=labels | {"As": "picture"})
        csv = report(csv, caption=written, category=category, labels=labels | {"As": "numbers"})
        for paths, path in zip(outputs.values(), (pdf, png, csv, caption)):
            paths.append(path)
    return outputs
