"""How a service is set up. docs/serving.md explains each setting."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from omkg.model.errors import OmkgError


@dataclass(frozen=True)
class Settings:
    query_timeout: float = 30
    workers: int = field(default_factory=lambda: min(16, max(4, os.cpu_count() or 1)))
    worker_memory: int = 2 * 2**30
    result_size: int = 64 * 2**20
    request_size: int = 2**20
    # How long a request waits for a free worker before it is told to come back.
    patience: float = 2
    allow_service: tuple[str, ...] = ()
    # The folder of the npm package @zazuko/yasgui. Without it, queries are typed into a plain field.
    editor: Path | None = None

    def __post_init__(self) -> None:
        if not 0 < self.query_timeout <= 86_400:
            raise OmkgError("the time limit of a query must be above 0 and at most a day")
        if self.worker_memory < 256 * 2**20:
            raise OmkgError("a worker needs at least 256 MiB of memory")
