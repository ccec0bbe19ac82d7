"""The most that Ebbing takes in. Anything larger is refused before it is stored."""

UPLOAD_BYTES = 1 << 30
UNPACKED_BYTES = 2 << 30
FILES = 1000
FACTS = 20_000_000
ENTITIES = 5_000_000  # with RELATIONS, this lets a triple fit in 63 bits
RELATIONS = 100_000
NAME_LENGTH = 2000
TASKS = 50
