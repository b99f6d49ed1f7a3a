"""How much input omkg accepts. docs/limits.md explains each figure."""

FILE_BYTES = 2 * 2**30
ARCHIVE_BYTES = 8 * 2**30
ARCHIVE_MEMBERS = 100_000
# Real alignments pack about 30 times smaller; a bomb packs 1,000 times.
PACKING_RATIO = 250
PACKING_GRACE_BYTES = 32 * 2**20
NESTING = 256
