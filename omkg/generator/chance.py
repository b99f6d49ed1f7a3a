"""Seeded choices. Each depends on its subject alone, so 40% of the entities include the same seed's 20%."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from string import ascii_lowercase
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Chance:
    seed: int

    def draw(self, purpose: str, subject: object) -> bytes:
        return blake2b(f"{self.seed} {purpose} {subject}".encode(), digest_size=12).digest()

    def share(self, purpose: str, amount: float, items: Iterable[T]) -> list[T]:
        shuffled = sorted(items, key=lambda item: self.draw(purpose, item))
        return shuffled[: int(amount * len(shuffled) + 0.5)]

    def word(self, subject: str) -> str:
        return "".join(ascii_lowercase[byte % 26] for byte in self.draw("word", subject))
