"""Small pieces of English that many messages need."""

from collections.abc import Iterable


def counted(number: float, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def figure(number: float) -> str:
    """Write a number as 12 rather than 12.0, and with no more than six decimals."""
    return str(number) if isinstance(number, int) else f"{number:.6f}".rstrip("0").rstrip(".")


def exact(number: float) -> str:
    """Write a number with all its digits and no exponent, so that reading it gives the same number."""
    from decimal import Decimal

    return str(int(number)) if number % 1 == 0 else f"{Decimal(repr(number)):f}"


def figures(a: float, b: float) -> tuple[str, str]:
    """Write two numbers for a message, with all their digits if they would otherwise look alike."""
    return (exact(a), exact(b)) if a != b and figure(a) == figure(b) else (figure(a), figure(b))


def listed(items: Iterable[object], last: str = "and") -> str:
    *first, final = [str(item) for item in items] or ["nobody"]
    return f"{', '.join(first)} {last} {final}" if first else final


def clipped(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def nearest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Say what to write in place of an unknown word."""
    choices = list(choices)
    match = nearest(word, choices)
    return f"did you mean `{match}`?" if match else f"write one of: {', '.join(choices)}"
