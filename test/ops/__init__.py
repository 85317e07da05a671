"""The op table: one record for each op, and the tests that run every record."""
