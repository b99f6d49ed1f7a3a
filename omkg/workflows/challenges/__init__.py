"""Hosting a challenge, and taking part in one."""
