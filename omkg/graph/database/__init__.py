"""The graph on disk, and the processes that read it."""
