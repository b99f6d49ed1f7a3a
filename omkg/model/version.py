"""The version of omkg, recorded with each result."""

VERSION = "0.2.0"
