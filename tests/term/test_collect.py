"""From each kind of download to submitted/<student>/<assignment>/."""

import itertools
import shutil
import unicodedata
import zipfile

import pytest

from autograder.course import MATERIAL
from tests.term.helpers import QUIZ, answers, collect, exported, listing, run, submitted, zipped


def test_canvas(course):
    output = collect(
        course,
        {
            "sampleone_101_5001_quiz.ipynb": "first",
            "sampleone_101_5009_quiz-1.ipynb": "second",
            "sampletwo_LATE_102_5002_my_2_3_quiz.ipynb": "late",
            "sampletwo_LATE_102_5003_notes.pdf": "notes",
            "samplethree_103_5004_work.zip": zipped(
                {
                    "work/quiz.ipynb": "zipped",
                    "work/.ipynb_checkpoints/quiz-checkpoint.ipynb": "old",
                    "__MACOSX/work/._quiz.ipynb": "fork",
                }
            ),
            "LATE_anon_104_5005_quiz.ipynb": "anonymous",
            "samplefive_105_text.html": "typed into the box",
        },
    )
    assert submitted(course) == {
        "101": {"quiz.ipynb": b"second"},
        "102": {"quiz.ipynb": b"late", "notes.pdf": b"notes"},
        "103": {"quiz.ipynb": b"zipped"},
        "104": {"quiz.ipynb": b"anonymous"},
    }
    assert "Could not place samplefive_105_text.html" in output
    assert "102, 104: Canvas marks it late" in output
    (kept,) = (course.root / "originals" / QUIZ).glob("*.zip")
    assert kept.read_bytes() == (course.root / "download.zip").read_bytes()


def test_canvas_files_that_may_each_hold_the_work_are_all_kept(course):
    names = ["part-1.ipynb", "part-2.ipynb", "quiz (1).ipynb", "quiz.ipynb"]
    collect(course, {f"s_1_{order}_{name}": name for order, name in enumerate(names, 1)})
    assert submitted(course) == {"1": {name: name.encode() for name in names}}


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(course, joint):
    decomposed = unicodedata.normalize("NFD", "Sámple Ünö")
    collect(
        course,
        {
            f"{decomposed}_11_assignsubmission_file{joint}quiz.ipynb": "one",
            f"Sample Twin_12_assignsubmission_file{joint}quiz.ipynb": "two",
            f"Sample Twin_13_assignsubmission_file{joint}quiz.ipynb": "three",
        },
    )
    assert submitted(course) == {
        "sample-uno": {"quiz.ipynb": b"one"},
        "sample-twin": {"quiz.ipynb": b"two"},
        "sample-twin-2": {"quiz.ipynb": b"three"},
    }


def test_namesakes_in_moodle_keep_their_own_folders_across_downloads(course):
    collect(course, {"Sample Twin_12_assignsubmission_file_/quiz.ipynb": "one"})
    collect(course, {"Sample Twin_13_assignsubmission_file_/quiz.ipynb": "two"})
    collect(course, {"Sample Twin_13_assignsubmission_file_/quiz.ipynb": "two, again"})
    assert submitted(course) == {
        "sample-twin": {"quiz.ipynb": b"one"},
        "sample-twin-2": {"quiz.ipynb": b"two, again"},
    }


def test_moodle_takes_ids_and_times_from_the_worksheet(course):
    (course.root / "sheet.csv").write_text(
        "Identifier,Full name,Email address,Last modified (submission)\n"
        'Participant 12,Sample Twin,s1@example.org,"Monday, 1 March 2027, 9:26 PM"\n'
        "Participant 13,Sample Twin,s2@example.org,-\n"
    )
    files = {"Sample Twin_12_assignsubmission_file_/quiz.ipynb": "one"}
    collect(course, files, "--roster", "sheet.csv")
    expected = {"quiz.ipynb": b"one", "timestamp.txt": b"2027-03-02 02:26:00 UTC"}
    assert submitted(course) == {"s1": expected}


def test_blackboard(course):
    output = collect(
        course,
        {
            "Quiz_1_s_one_attempt_2027-03-01-10-00-00_quiz.ipynb": "first",
            "Quiz_1_s_one_attempt_2027-03-01-10-00-00.txt": "Name: Sample One (s_one)\n",
            "Quiz_1_s_one_attempt_2027-03-01-16-30-00_final.ipynb": "second",
            "Quiz_1_s_two_attempt_2027-07-01-09-00-00_quiz.ipynb": "summer",
            "Quiz_1_s_two_attempt_2027-07-02-09-00-00_apology.pdf": "no notebook",
        },
    )
    assert submitted(course) == {
        "s_one": {"quiz.ipynb": b"second", "timestamp.txt": b"2027-03-01 21:30:00 UTC"},
        "s_two": {"quiz.ipynb": b"summer", "timestamp.txt": b"2027-07-01 13:00:00 UTC"},
    }
    assert "s_two: The last attempt holds no notebook" in output
    assert "Could not place" not in output


def test_brightspace(course):
    (course.root / "class.csv").write_text("Username,Last Name,First Name\n#s1,One,Sample\n")
    collect(
        course,
        {
            "71-900 - Sample One - Sep 24, 2024 1205 PM/quiz.ipynb": "noon",
            "71-900 - Sample One - Sep 24, 2024 126 PM/quiz.ipynb": "afternoon",
            "71-900 - Sample One - Sep 9, 2024 1126 PM/quiz.ipynb": "earlier",
            "index.html": "Brightspace's own listing",
        },
        *("--roster", "class.csv", "--timezone", "UTC"),
    )
    expected = {"quiz.ipynb": b"afternoon", "timestamp.txt": b"2024-09-24 13:26:00 UTC"}
    assert submitted(course) == {"s1": expected}


@pytest.mark.parametrize(
    "names",
    [
        ("s1/quiz.ipynb", "s2/deep/run_1_2_b.ipynb"),
        ("s1/quiz/quiz.ipynb", "s2/quiz/quiz.ipynb"),
        ("class/s1/quiz.ipynb", "class/s2/quiz.ipynb"),
        ("quiz/s1.ipynb", "quiz/s2_quiz.ipynb"),
    ],
)
def test_plain_layouts(course, names):
    collect(course, dict(zip(names, "ab", strict=True)))
    found = {student: list(files.values()) for student, files in submitted(course).items()}
    assert found == {"s1": [b"a"], "s2": [b"b"]}


def test_a_folder_is_read_without_following_links(course, tmp_path):
    for student in ("s1", "s2"):
        (tmp_path / "in" / student).mkdir(parents=True)
    (tmp_path / "in/s1/quiz.ipynb").write_text("own work")
    (tmp_path / "in/s2/quiz.ipynb").symlink_to(course.source(QUIZ) / "quiz.ipynb")
    (tmp_path / "in/quiz (1).ipynb").write_text("whose?")
    output = run(course, "collect", QUIZ, tmp_path / "in").output
    assert submitted(course) == {"s1": {"quiz.ipynb": b"own work"}, "s2": {}}
    assert "it is a link" in output and "Could not place quiz (1).ipynb" in output


def test_a_later_download_replaces_work_and_an_earlier_one_does_not(course):
    early, late = {"s_1_10_quiz.ipynb": "early"}, {"s_1_20_quiz.ipynb": "late"}
    assert "1 new" in collect(course, early)
    assert "1 unchanged" in collect(course, early)
    assert "1 replaced" in collect(course, late)
    output = collect(course, early)
    assert "1 kept" in output and "Times were read" not in output
    assert submitted(course) == {"1": {"quiz.ipynb": b"late"}}
    (set_aside,) = (course.root / "originals").rglob("quiz.ipynb")
    assert set_aside.read_text() == "early"


def test_collecting_again_does_not_undo_work_that_came_by_email(course):
    download = {"Sample One_11_assignsubmission_file_/quiz.pdf": "%PDF"}
    collect(course, download)
    assert "1 replaced" in collect(course, {"sample-one/mailed.ipynb": "mailed"})
    assert "sample-one: What is on file is newer" in collect(course, download)
    assert submitted(course) == {"sample-one": {"quiz.ipynb": b"mailed"}}
    assert "1 replaced" in collect(course, {"Sample One_11_assignsubmission_file_/a.ipynb": "new"})


def test_another_assignments_download_is_refused_but_a_few_wrong_files_are_not(course):
    shutil.copytree(MATERIAL / "solutions/01-kmeans", course.solutions / "01-kmeans")
    quiz, other = answers(course), (MATERIAL / "exercises/01-kmeans/01-kmeans.ipynb").read_bytes()

    def download(order, *work):
        return {f"s_{user}_{order}_work.ipynb": each for user, each in enumerate(work, 1)}

    collect(course, download(10, quiz, quiz, quiz))
    before = submitted(course)
    output = collect(course, download(20, other, other, other, quiz), ok=False)
    assert "holds work on 01-kmeans, not quiz" in output
    assert submitted(course) == before
    assert "1 replaced" in collect(course, download(30, quiz, other, quiz))


def test_a_student_cannot_supply_their_own_time(course):
    forged = {"quiz.ipynb": "work", "timestamp.txt": "2000-01-01 00:00:00 UTC"}
    collect(course, {"s_1_10_work.zip": zipped(forged), "t_2_11_timestamp.txt": "2000-01-01"})
    assert not any("timestamp.txt" in files for files in submitted(course).values())


@pytest.mark.parametrize(
    "path", ["../out.ipynb", "/out.ipynb", "s/..\\..\\out.ipynb", "C:\\o.ipynb"]
)
def test_an_archive_with_an_escaping_path_is_refused_whole(course, path):
    output = collect(course, {"s_1_10_quiz.ipynb": "fine", path: "bad"}, ok=False)
    assert "points outside it" in output
    assert submitted(course) == {}


def test_a_zip_bomb_is_refused_but_one_students_does_not_stop_the_class(course):
    bomb = course.root / "bomb.zip"
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("s_1_10_quiz.ipynb", bytes(101_000_000))
    assert "would unpack to 101 MB" in run(course, "collect", QUIZ, bomb, ok=False).output
    assert submitted(course) == {}

    files = {"s_1_10_a.zip": bomb.read_bytes(), "t_2_11_b.zip": "junk", "u_3_12_quiz.ipynb": "ok"}
    output = collect(course, files)
    assert submitted(course) == {"1": {}, "2": {}, "3": {"quiz.ipynb": b"ok"}}
    assert "would unpack" in output and "b.zip is not a zip file" in output


def test_errors_say_what_to_do(course):
    (course.root / "cut.zip").write_bytes(zipped({"s_1_1_quiz.ipynb": "x"})[:40])
    assert "Download it again" in run(course, "collect", QUIZ, "cut.zip", ok=False).output
    assert "Choose from: quiz" in run(course, "collect", "quizz", "cut.zip", ok=False).output
    assert "Found no one's work" in collect(course, {"readme.txt": "x"}, ok=False)
    assert "Found no one's work" in collect(course, {}, ok=False)
    shutil.rmtree(course.root / "exchange")
    assert "There is no exchange" in run(course, "collect", QUIZ, ok=False).output


def test_canvas_takes_the_later_version_unless_it_has_fewer_answers(course):
    first, fixed, blank = (
        answers(course, halve="0"),
        answers(course),
        (course.released(QUIZ) / "quiz.ipynb").read_bytes(),
    )
    collect(
        course,
        {
            "s_1_10_quiz.ipynb": first,
            "s_1_20_quiz-fixed.ipynb": fixed,
            "t_2_11_mine.ipynb": fixed,
            "t_2_21_quiz.ipynb": blank,
        },
    )
    run(course, "grade", QUIZ)
    assert [row["test_halve"] for row in exported(course).values()] == ["5", "5"]


def test_a_notebook_that_a_browser_saved_as_text_is_an_attempt(course):
    head = "Quiz_s1_attempt_2027-03-01-"
    blank = (course.released(QUIZ) / "quiz.ipynb").read_bytes()
    collect(
        course,
        {f"{head}10-00-00_quiz.ipynb": blank, f"{head}11-00-00_quiz.ipynb.txt": answers(course)},
    )
    run(course, "grade", QUIZ)
    assert exported(course)["s1"]["test_halve"] == "5"


@pytest.mark.parametrize("step", [1, -1])
def test_a_later_attempt_with_no_notebook_replaces_nothing(course, step):
    for name in ["s_1_10_quiz.ipynb", "s_1_20_essay.pdf"][::step]:
        collect(course, {name: name})
    assert submitted(course) == {"1": {"quiz.ipynb": b"s_1_10_quiz.ipynb"}}


def test_folders_are_kept_so_that_imports_work(course):
    work = answers(course, double="__import__('helpers.geo').geo.twice(x)")
    files = {"quiz.ipynb": work, "helpers/geo.py": "def twice(x): return 2 * x"}
    collect(
        course, {"s_1_10_work.zip": zipped({f"work/{name}": data for name, data in files.items()})}
    )
    venv = {f"venv/lib/{number}/__init__.py": "" for number in range(2000)}
    collect(course, {f"s2/{name}": data for name, data in (files | venv).items()})
    assert [sorted(held) for held in submitted(course).values()] == [sorted(files)] * 2
    run(course, "grade", QUIZ)
    assert [row["test_double"] for row in exported(course).values()] == ["2", "2"]


def test_a_file_and_a_folder_of_one_name_are_both_kept(course):
    names = ["quiz.ipynb", "a", "a/b", "timestamp.txt/c", "d/" * 40 + "e"]
    collect(course, {"s_1_10_work.zip": zipped({name: name for name in names})})
    assert sorted(submitted(course)["1"].values()) == sorted(name.encode() for name in names)


def test_numbers_in_a_canvas_name_are_never_guessed_at(course):
    files = {"one_101_9001_01_quiz.ipynb": "a", "team_1_102_9002_quiz.ipynb": "b"}
    assert "could be user 1 or 102's" in collect(course, files)
    assert [*submitted(course)] == ["101"]
    collect(course, files, *listing(course, "Student,ID,Section\nTwo,102,A"))
    assert [*submitted(course)] == ["101", "102"]


@pytest.mark.parametrize("roster", ["id\nother", "Student,ID,Section\nOne,101,A\nTwo,102,A"])
@pytest.mark.parametrize("name", ["LATE_102_9999_q.ipynb", "two_102_9999_q.ipynb"])
def test_a_files_name_cannot_make_it_another_students(course, name, roster):
    files = {f"one_101_9001_{name}": "a", "two_102_9002_q.ipynb": "b"}
    collect(course, files, *listing(course, roster))
    assert submitted(course)["102"] == {"quiz.ipynb": b"b"}


def test_the_real_cause_of_an_unreadable_file_is_named(course):
    conflict = answers(course).replace(b"\n", b"\n<<<<<<< HEAD\n", 1)
    collect(
        course, {"s1/quiz.ipynb": conflict, "s2/quiz.py": "# %%\ndef double(x):\n    return 2 * x"}
    )
    said = run(course, "grade", QUIZ).output
    assert "quiz.ipynb has an unresolved Git merge conflict" in said
    assert "quiz.py is a Python script or a jupytext file" in said


@pytest.mark.parametrize("orders", list(itertools.permutations((10, 20, 30))))
def test_going_back_to_an_earlier_version_in_canvas(course, orders):
    for order in orders:
        collect(course, {f"s_1_{order}_quiz.ipynb": "b" if order == 20 else "a"})
    assert submitted(course) == {"1": {"quiz.ipynb": b"a"}}
