"""Getting a track, and checking a submission for one."""
