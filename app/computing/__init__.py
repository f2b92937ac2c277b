"""Running the models for the pages: the jobs, and the queues and threads in which they wait."""
