"""Sorts the files that one student handed in: which is which notebook, and what can't be used."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from autograder.notebooks.master import Master
from autograder.notebooks.reading import Unreadable, read_cells
from autograder.notebooks.recognise import Recogniser
from autograder.notebooks.repair import AlignedCell, Repaired, repair
from autograder.notebooks.status import Status

MAX_NOTEBOOKS = 20
NOT_WORK = {"timestamp.txt", "__MACOSX", "__pycache__"}
PICTURES = (".png", ".jpg", ".jpeg", ".gif")
DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx"),
    *(".txt", ".md", ".tex", ".html", ".heic", *PICTURES),
)


@dataclass
class Selection:
    notebooks: dict[str, Repaired] = field(default_factory=dict)  # by the master's name
    doubtful: bool = False  # recognised by only a name or two
    problems: list[tuple[Status, str]] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)  # other files that may hold an answer
    modules: list[Path] = field(default_factory=list)

    def cells_for(self, master: Master) -> list[AlignedCell]:
        """The student's cells for a notebook, or blank ones if it was not handed in."""
        return (self.notebooks.get(master.name) or repair([], master)).cells


def files_in(folder: Path) -> list[Path]:
    """The files under `folder`, but for hidden ones and links, which could lead to solutions."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = filter(_is_work, folders)
        found += [Path(parent, name) for name in filter(_is_work, names)]
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def _is_work(name: str) -> bool:
    return not name.startswith(".") and name not in NOT_WORK


def is_notebook_name(path: PurePath) -> bool:
    """Whether a file is named as a notebook, or as a browser saves one: `name.ipynb.txt`."""
    return ".ipynb" in path.name.lower()


def select_notebooks(
    files: list[Path], masters: list[Master], recogniser: Recogniser, max_mb: int
) -> Selection:
    """Finds the student's version of each master among `files`, and sorts the other files."""
    given = {path.name for path in files_in(masters[0].path.parent)} | {"submission_secret.txt"}
    own = [path for path in files if path.name not in given and not is_notebook_name(path)]
    selection = Selection(
        documents=[path for path in own if path.suffix.lower() in DOCUMENTS],
        modules=[path for path in files if path.suffix == ".py"],
    )
    candidates = [path for path in files if is_notebook_name(path)] or files
    if len(candidates) > MAX_NOTEBOOKS:
        too_many = (
            f"There are {len(candidates)} files to choose from; the limit is {MAX_NOTEBOOKS}."
        )
        return Selection(problems=[(Status.UNREADABLE, too_many)])
    by_path = {master.path: master for master in masters}
    found: dict[Master, list[tuple[Path, Repaired, bool]]] = {master: [] for master in masters}
    for path in candidates:
        try:
            cells = read_cells(path, max_mb)
        except Unreadable as cause:
            selection.problems.append((Status.UNREADABLE, f"{path.name} {cause}."))
            continue
        match = recogniser.match(cells, path.name, masters[0].path.parent.name)
        if match and (master := by_path.get(match.master)):
            found[master].append((path, repair(cells, master), match.is_convincing))
        else:
            other = f"assignment {match.master.parent.name}" if match else "no assignment here"
            selection.problems.append((Status.WRONG_ASSIGNMENT, f"{path.name} belongs to {other}."))
            selection.documents += [] if match else [path]
    for master, versions in found.items():
        if versions:
            # The blank original is often handed in beside a renamed copy that holds the work.
            path, repaired, is_convincing = max(
                versions, key=lambda v: (v[2], v[1].answered, v[0].name == master.path.name)
            )
            selection.notebooks[master.name] = repaired
            selection.doubtful |= not is_convincing
            selection.documents += [v[0] for v in versions if v[0] != path and v[1].answered]
            if len(versions) > 1:
                names = ", ".join(version[0].name for version in versions)
                selection.attention.append(
                    f"Of {names}, the most complete was graded: {path.name}."
                )
    return selection
