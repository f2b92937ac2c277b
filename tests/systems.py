"""Two systems' summaries of fictional texts. Beta's first and alpha's last have a planted error."""

import csv
import io

ROWS = [
    {
        "id": "bridge",
        "text": "The council closed the Elm Street bridge on Monday. Repairs will cost $4 million. "
        "Buses will take the ring road until the work is done.",
        "reference": "The Elm Street bridge is closed for repairs.",
        "alpha": "The council closed the Elm Street bridge on Monday.",
        "beta": "Repairs will cost $9 million.",
    },
    {
        "id": "library",
        "text": "A new library opened in Oakhurst this week. It holds 40,000 books and a cafe. "
        "Children queued for an hour to get their first cards.",
        "reference": "A new library opened in Oakhurst.",
        "alpha": "A new library opened in Oakhurst this week.",
        "beta": "Children queued for an hour to get their first cards.",
    },
    {
        "id": "school",
        "text": "A fire broke out at the Marlow school overnight. The blaze did not damage the "
        "classrooms. Lessons will start again on Friday.",
        "reference": "Lessons will start again after a fire.",
        "alpha": "The blaze did damage the classrooms.",
        "beta": "Lessons will start again on Friday.",
    },
]


def as_csv(rows, delimiter=","):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()
