"""What an import read, dropped and why."""

from dataclasses import dataclass, field

from ebbing_engine.errors import InputError


@dataclass
class FileReport:
    name: str
    format: str
    split: str | None = None
    snapshot: int | None = None
    header: bool = False
    columns: dict[str, int] = field(default_factory=dict)  # each role's column, from 1


@dataclass
class Report:
    """`rows` is `facts` plus everything in `dropped`."""

    rows: int = 0
    facts: int = 0
    self_loops: int = 0  # kept
    dropped: dict[str, int] = field(default_factory=dict)  # by reason
    notes: list[str] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)

    def drop(self, reason: str, count: int) -> None:
        if count:
            self.dropped[reason] = self.dropped.get(reason, 0) + int(count)

    def reject(self, reason: str, count: int, first: str, *, skip: bool) -> None:
        """Refuse the import over bad rows, or drop them if the user chose so."""
        if not skip:
            others = f" Rows like it: {count:,}." if count > 1 else ""
            raise InputError(
                f"{first}.{others} Mend the file, or set skip_bad_rows to leave such rows out.",
                "skip_bad_rows",
            )
        self.drop(reason, count)
        self.notes.append(f"First row dropped as {reason!r}: {first}.")
