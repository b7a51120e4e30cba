"""One function for each verb of the command, on a path or a data frame."""
