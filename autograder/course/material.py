"""The packaged course material. A wheel packs its parts, and `course init` copies them."""

from pathlib import Path

PARTS = ("book", "exercises", "solutions", "_config.yml", "_toc.yml")
PACKAGE = Path(__file__).parents[1]
# A wheel carries the material inside the package; a checkout has it alongside.
MATERIAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent
