"""The version of omkg, recorded with each result."""

VERSION = "0.1.0"
