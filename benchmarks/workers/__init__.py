"""Each system under test runs in a process of its own, and times a job whenever it is asked."""
