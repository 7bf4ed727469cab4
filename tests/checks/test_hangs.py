"""A hang or a crash on one special case costs that case's share, as a wrong result would."""

import json

import pytest

from autograder.course import MATERIAL, Course
from autograder.notebooks import samples
from tests.grader.helpers import command, master_of

ANSWERS = {
    "umap_weights": """def umap_weights(distances):
    rows = []
    for beyond in distances - distances[:, :1]:
        low, high, target = 0, 1000, np.log2(len(beyond))
        while abs((weights := np.exp(-2 * beyond / (low + high))).sum() - target) > 1e-6:
            middle = (low + high) / 2
            low, high = (low, middle) if weights.sum() > target else (middle, high)
        rows.append(weights)
    return rows""",
    "cosine_distances": """import os
from scipy.spatial.distance import cdist
def cosine_distances(A, B):
    return cdist(A, B, "cosine") if A.any(axis=1).all() else os._exit(1)""",
    "tfidf": "import os\ndef tfidf(counts):\n    os._exit(1)",
}


@pytest.mark.slow
def test_the_other_cases_keep_their_marks(tmp_path):
    course, path = Course(MATERIAL), tmp_path / "hangs.ipynb"
    path.write_text(json.dumps(samples.solved(master_of(course, "05-representations"), ANSWERS)))
    [report] = json.loads(command(course, "course", "check", "--json", "--timeout=2", path).stdout)
    hangs, crashes, useless = (report["cells"][f"test_{name}"] for name in ANSWERS)
    assert [cell["score"] for cell in (hangs, crashes, useless)] == [1.5, 1.67, 0]
    assert "very different scales: it did not finish" in hangs["message"]
    assert "a row of zeros: it ended the Python process" in crashes["message"]
