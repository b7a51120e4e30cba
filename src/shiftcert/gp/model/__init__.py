"""A Gaussian process: read from another library or fitted here, and its resampling."""
