"""How much input omkg accepts. docs/limits.md explains each figure."""

FILE_BYTES = 2 * 2**30
ARCHIVE_BYTES = 8 * 2**30
ARCHIVE_MEMBERS = 100_000
# Real alignments pack about 30 times smaller; a bomb packs 1,000 times.
PACKING_RATIO = 250
PACKING_GRACE_BYTES = 32 * 2**20
NESTING = 256
# The OWL API writes each member of some lists inside the last. This is the most that libxml2 reads.
RDF_NESTING = 2048
COLUMNS = 1_000
# A survey's size. The best-worst method is meant for up to nine criteria.
CRITERIA = 20
EXPERTS = 1_000
# A ranking compares every pair of systems.
RANKED_SYSTEMS = 300
COMPARED_SYSTEMS = 100
HEAT_MAP_TESTS = 150
TABLE_FIGURES = 50_000
RUN_SECONDS_DEFAULT = 3600
RUN_SECONDS = 30 * 24 * 3600
RUN_MEMORY_SHARE = 0.8
RUN_LOG_BYTES = 64 * 2**10
RUN_REPEATS = 1000
PARALLEL_RUNS = 256
# So that a whole grid can be ranked.
GRID_SYSTEMS = RANKED_SYSTEMS
# With the repeats counted on from it, a seed fits Java's int.
RUN_SEED = 2_000_000_000
USAGE_BYTES = 64 * 2**20
USAGE_AMOUNT = 10**12
ORACLE_CELLS = 1_000_000
MATCHER_REQUEST_BYTES = 16 * 2**20
INCLUDED_FILES = 100
GENERATED_ENTITIES = 5_000_000
# One upload to a challenge.
UPLOAD_BYTES = 200 * 2**20
UPLOAD_UNPACKED_BYTES = 2**30
UPLOAD_FILES = 10_000
UPLOAD_CELLS = 2_000_000
UPLOAD_SECONDS = 600
UPLOAD_MEMORY = 6 * 2**30
UPLOADS_PER_DAY = 1_000
TEAMS = 1_000
