"""Why a search over sentences may not take a step, or must."""

from typing import Literal

Bar = Literal["taken", "hidden", "no words", "duplicate", "too long", "enough", "too short"]
Cause = Literal["rule", "user"]
