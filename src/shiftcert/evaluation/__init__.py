"""From a model's outputs to one frame, and from that to a metric's value on each row."""
