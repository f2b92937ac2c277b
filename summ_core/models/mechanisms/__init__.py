"""The code of our mechanisms, one file each. Their entries are in `models/built_in.py`."""
