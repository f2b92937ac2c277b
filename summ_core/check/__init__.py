"""Evidence, findings and a verdict for any summary of any text. Only the verdict needs torch.

`summ_core.check` is the function, so reach these modules by `from summ_core.check.x import y`.
"""
