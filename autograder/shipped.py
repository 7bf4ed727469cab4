"""What a course is made of. A wheel packs these parts, and `course init` copies them."""

PARTS = ("book", "exercises", "solutions", "_config.yml", "_toc.yml")
