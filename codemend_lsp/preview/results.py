"""What a preview gives back, and the limits that it runs under."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    line: int | None = None  # 1-based, in the text that was run


@dataclass(frozen=True, slots=True)
class Rendering:
    """After an exception, `pictures` holds what the script had drawn by then."""

    pictures: tuple[Picture, ...] = ()
    failure: Failure | None = None
    cancelled: bool = False
    saves: tuple[str, ...] = ()  # the arguments of each `savefig`, which a picture may not show


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 20
    memory_mb: int = 4096
    output_mb: int = 10
    figures: int = 50
