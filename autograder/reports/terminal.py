"""Students' text on the instructor's terminal."""


def printable(text: str) -> str:
    """The text without the control characters that could steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
