"""This package reads and writes tables of texts. `table_formats` chooses each file's reader."""
