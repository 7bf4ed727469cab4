"""The checks of assignment 01-kmeans."""

ARITHMETIC = "book/03-colour-quantisation.html#pixel-arithmetic"


def section(label: str) -> str:
    return f"book/02-kmeans.html#{label}"
