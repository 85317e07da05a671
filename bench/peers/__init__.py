"""The peers that take more than a line to call."""
