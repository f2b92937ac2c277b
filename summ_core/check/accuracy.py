"""How often the check is right."""


def caveat(model: str | None = None) -> str:
    return "The check is a pointer for a reader, not a verdict."
