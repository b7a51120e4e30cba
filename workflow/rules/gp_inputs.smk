# The settings and input functions of the GP rules.

GP = SETTINGS["gp"]
GP_RESULTS = f"{DATA}/results/gp"
GP_CALIBRATION = GP.get("calibration", {})


def mnist_batches(folder, count, size):
    """Named by their ranges, so that asking for more keeps the full batches already done."""
    ranges = [(start, min(start + size, count)) for start in range(0, count, size)]
    return [f"{GP_RESULTS}/{folder}/{start}-{stop}.json" for start, stop in ranges]


def refuse_skipped_figure(name, data):
    return lambda wildcards: sys.exit(f"{name} needs {data}, which `skip` leaves out.")


def gp_labels(plots):
    return {
        name: (", ".join(f"{number:02}" for number in numbers) or "ours", shows)
        for name, (numbers, shows) in plots.items()
    }


def gp_heading(numbers, shows):
    """The first words of a caption."""
    if not numbers:
        return f"{shows}. Not in the paper."
    figures = f"Figure{'s' * (len(numbers) > 1)} {' and '.join(map(str, numbers))}"
    return f"{figures} of Stephenson et al. 2022. {shows}."
