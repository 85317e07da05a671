"""What the tests of sparse-run share: the tool, values and their files, and graphs."""
