"""Evidence and findings for any summary of any text. The default needs no torch.

`summ_core.check` is the function, so reach these modules by `from summ_core.check.x import y`.
"""
