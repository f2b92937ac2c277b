"""A fictional text."""

STORY = """\
Mayor Helen Voss opened the new Tarn bridge on Monday, after three years of work. \
She said the crossing cost $48 million and would carry 12,000 cars a day.

The contractor, Daniel Okoro, was arrested on Friday at his office in Pellwick. \
Prosecutors alleged that Okoro paid bribes to two inspectors. \
He has hired a lawyer from the capital.

The council did not approve the toll that engineers had proposed. \
The old ferry may close in March, according to the harbour board. \
The ferry crew will keep their jobs if the union accepts shorter hours.

Ruth Amari, whose brother Tomas designed the arches, thanked the 487 workers. \
Traffic in the town centre fell by 20% in the first week. \
Inspector Lena Marsh questioned Peter Quill about the missing steel.
"""


def pieces(text, spans):
    return [text[start:end] for start, end in spans]
