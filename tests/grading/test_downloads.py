"""Finding students and their answers, in folders, zip files and the platforms' downloads."""

import errno
import io
import json
import random
import shutil
import warnings
import zipfile
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from logicagent import limits
from logicagent.errors import InputError, InputWarning
from logicagent.grading.submissions import find_answer, submissions_in

TWO = ["a.txt", "b.txt"]
FORM = ["answers.txt"]
RECEIPT = "Name: Ann Lee (alee)\r\n\r\nSubmission Field:\r\n{}\r\n\r\nComments:\r\nSorry!\r\n"
NOTHING_TYPED = RECEIPT.format("There is no student submission text data for this assignment.")


def packed(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a name that is used twice
        for name, content in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, content)
    return data.getvalue()


def as_zip(entries):
    Path("class.zip").write_bytes(entries if isinstance(entries, bytes) else packed(entries))
    return "class.zip"


def as_folder(entries):
    shutil.unpack_archive(as_zip(entries), "class")
    return "class"


def found(path, expected=("a.txt",), alone=False):
    """The text of each answer, or else its status, by name, with the id if two share a name."""

    def text(submission, name):
        answer = find_answer(submission, name, expected)
        return answer.read_text("utf-8") if isinstance(answer, Path) else answer.status

    def contents():
        return {file: file.is_file() and file.read_bytes() for file in Path().rglob("*")}

    before = contents()
    with submissions_in(path, expected, alone) as submissions:
        names = Counter(s.name.lower() for s in submissions)
        rows = {
            f"{s.name} ({s.id})" if names[s.name.lower()] > 1 else s.name: " ".join(
                text(s, name) for name in expected
            )
            for s in submissions
        }
    assert len(rows) == len(submissions) and contents() == before
    return rows


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=[as_zip, as_folder])
def given(request):
    return request.param


DOWNLOADS = {
    "Canvas": (
        {
            "leeann_41_901_a.txt": "1",
            "leeann_41_902_B.txt": "2",
            "raybob_LATE_42_907_a-1.txt": "3",
            "wucy_43_908_1_2_work.zip": packed({"hw/a.txt": "4", "__MACOSX/hw/._a.txt": ""}),
            "wucy_44_909_a.txt": "5",
            "ngdi_45_link.html": "<a>",
            "LATE_anon_x7Kp2_910_b.txt": "6",
        },
        {
            "anon": "missing 6",
            "leeann": "1 2",
            "ngdi": "held held",
            "raybob": "3 missing",
            "wucy (43)": "4 missing",
            "wucy (44)": "5 missing",
        },
    ),
    "Moodle": (
        {
            "Ann Lee_71_assignsubmission_file/a (1).txt": "1",
            "Ann Lee_71_assignsubmission_file/sub/b.txt.txt": "2",
            "Ann Lee_71_assignsubmission_onlinetext/onlinetext.html": "<p>See the files</p>",
            "ann lee_72_assignsubmission_file_/a.txt": "3",
            "ann lee_72_assignsubmission_onlinetext_/onlinetext.html": "<p>&nbsp;</p>",
            "Bo_Díaz_73_assignsubmission_file_a.txt": "4",
            "Bo_Díaz_73_assignsubmission_onlinetext_onlinetext.html": "<p>b is this</p>",
            "solution/a.txt": "5",
        },
        {
            "Ann Lee (71)": "1 2",
            "ann lee (72)": "3 missing",
            "Bo_Díaz": "4 held",
            "solution": "5 missing",
        },
    ),
    "Blackboard": (
        {
            "HW_3_1_a_lee_attempt_2026-03-02-14-05-09.txt": NOTHING_TYPED,
            "HW_3_1_a_lee_attempt_2026-03-02-14-05-09_a.txt": "old",
            "HW_3_1_a_lee_attempt_2026-03-02-14-05-09_b.txt": "old",
            "HW_3_1_a_lee_attempt_2026-03-10-09-00-00.txt": NOTHING_TYPED,
            "HW_3_1_a_lee_attempt_2026-03-10-09-00-00_a.txt": "1",
            "HW_3_1_b_lee_attempt_2026-03-01-09-00-00_b.txt": "2",
            "HW_3_1_cy_attempt_2026-03-01-09-00-00.txt": "Name: Cy",
        },
        {"a_lee": "1 missing", "b_lee": "missing 2", "cy": "missing missing"},
    ),
    "Brightspace": (
        {
            "51-88 - Ann Lee - Mar 2, 2026 1205 PM - a.txt": "old",
            "51-88 - Ann Lee - Mar 2, 2026 205 PM - a.txt": "1",
            "51-88 - Ann Lee - Mar 2, 2026 205 PM - b.txt": "2",
            "52-88 - Bo Ray - Li - Apr 1, 2026 2_05 AM/a.txt": "3",
            "52-88 - Bo Ray - Li - Mar 30, 2026 11_05 PM/a.txt": "old",
            "index.html": "",
        },
        {"Ann Lee": "1 2", "Bo Ray - Li": "3 missing"},
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("wrapper", ["", "hw 3/", "term/hw 3/"])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_download_gives_a_row_for_each_student(given, platform, wrapper):
    entries, rows = DOWNLOADS[platform]
    result = found(given({wrapper + name: text for name, text in entries.items()}), TWO)
    assert list(result.items()) == list(rows.items())


def test_the_last_attempt_is_the_latest_by_the_calendar():
    draw, entries, rows = random.Random(0), {}, {}
    for student in range(100):
        span = draw.choice([1440, 10**6])
        times = [datetime(2025, 12, 1) + timedelta(minutes=m) for m in draw.sample(range(span), 4)]
        for t in times:
            clock = f"{int(f'{t:%I}')}{draw.choice(['', ':', '_'])}{t:%M %p}"
            entries[f"{student}-8 - S{student} - {t:%b} {t.day}, {t.year} {clock}/a.txt"] = str(t)
        rows[f"S{student}"] = str(max(times))
    assert found(as_zip(entries)) == rows


def test_a_row_keeps_the_id_and_has_a_name_fit_for_a_file():
    entries = {'Al: "B"?_7_assignsubmission_file/a.txt': "", "lee_LATE_8_90_a.txt": ""}
    with submissions_in(as_zip(entries), TWO) as submissions:
        assert [(s.name, s.id) for s in submissions] == [("Al_ _B__", "7"), ("lee", "8")]


TYPED = "<p>q1: A &amp;&nbsp;<b>B</b> &lt;=&gt; C<br />q2: A <=> ¬B</p>\n<div>q3: yes</div>"
CANVAS_PAGE = "<html><head><title>q1: Ann</title></head>\n<body>\n<h1>q1: Ann</h1><div>{}</div>"


@pytest.mark.parametrize("expected", [FORM, ["a.txt"]])
@pytest.mark.parametrize(
    "entries",
    [
        {"ann_4_text.html": CANVAS_PAGE.format(TYPED)},
        {"ann_4_assignsubmission_onlinetext/onlinetext.html": TYPED},
        {"HW_ann_attempt_2026-03-02-14-05-09.txt": RECEIPT.format(TYPED)},
    ],
)
def test_typed_text_is_the_form_or_the_only_answer(given, entries, expected):
    assert found(given(entries), expected) == {"ann": "q1: A &\xa0B <=> C\nq2: A <=> ¬B\nq3: yes"}


@pytest.mark.parametrize(
    ("file", "row"),
    [("answers.txt", "file held"), ("a.txt", "typed file"), ("hw.docx", "held held")],
)
def test_a_file_comes_before_typed_text(file, row):
    entries = {"ann_4_text.html": "<p>typed</p>", f"ann_4_90_{file}": "file"}
    assert found(as_zip(entries), [*FORM, "a.txt"]) == {"ann": row}


@pytest.mark.parametrize(
    ("files", "row"),
    [
        ({"A-2 (1).TXT.txt": "1", "b(3).txt": "2"}, "1 2"),
        ({"a.txt": "1", "old/a.txt": "0"}, "1 missing"),
        ({"a.txt": "1", "a (1).txt": "0"}, "held missing"),
        ({"hw/a.txt": "1", "hw.zip": packed({"a.txt": "0"})}, "1 missing"),
        ({"x/a.txt": "1", "y/a.txt": "0", "b.txt": "2"}, "held 2"),
        ({"a.txt": "1", "second.txt": "2"}, "1 held"),
        ({"aa.txt": "1", "b.txt.pdf": "2"}, "held held"),
        ({"a.txt": "1", ".DS_Store": "", "Thumbs.db": ""}, "1 missing"),
        ({"hw.ZIP": packed({"a.txt": "0", "in.zip": packed({"b.txt": "2"})}), "a.txt": "1"}, "1 2"),
    ],
)
def test_an_answer_is_found_or_held_or_missing(given, files, row):
    entries = {f"ann/{name}": text for name, text in files.items()} | {"bob/a.txt": "3"}
    assert found(given(entries), TWO) == {"ann": row, "bob": "3 missing"}


def test_a_name_that_is_asked_for_is_no_copy_of_another():
    entries = {"ann/q-1.txt": "1", "bob/q.txt": "2", "bob/q-1-1.txt": "3"}
    assert found(as_zip(entries), ["q.txt", "q-1.txt"]) == {"ann": "missing 1", "bob": "2 3"}


@pytest.mark.parametrize("names", [("ü.txt", "u\u0308.txt"), ("u\u0308.txt", "Ü.txt")])
def test_an_accent_may_be_a_character_of_its_own(given, names):
    assert found(given({f"ann/{names[0]}": "1"}), names[1:]) == {"ann": "1"}


@pytest.mark.parametrize(
    ("entries", "students"),
    [
        ("a.txt", "class"),
        ("a.txt work/b.txt", "class"),
        ("a.txt hw_3_2_notes.pdf", "class"),
        ("ann/a.txt", "ann"),
        ("ann/a.txt ann/old/a.txt", "ann"),
        ("ann/hw/a.txt", "ann"),
        ("ann/hw/a.txt bob/hw/b.txt cy/", "ann bob cy"),
        ("hw/ann/a.txt hw/bob/x/a.txt hw/cy/", "ann bob cy"),
        ("x/y/ann/a.txt x/y/bob/a.txt", "ann bob"),
        ("hw/ann/x.zip hw/bob/x.zip", "ann bob"),
        ("ann.zip bob.zip", "ann bob"),
        ("ann/a.txt bob/x/a.txt bob/y/a.txt", "ann bob"),
        ("ann/x/a.txt bob/x/a.txt bob/y/a.txt cy/x/a.txt", "ann bob cy"),
        ("ann_2026_1_hw/a.txt ann_2026_2_hw/a.txt", "ann_2026_1_hw ann_2026_2_hw"),
    ],
)
def test_which_folders_are_students(given, entries, students):
    assert list(found(given(dict.fromkeys(entries.split(), packed({}))), TWO)) == students.split()


@pytest.mark.parametrize(
    ("entries", "students"),
    [("class/ann/a.txt", "ann"), ("hw/ann/a.txt hw/bob/b.txt", "ann bob")],
)
def test_a_zip_of_a_small_class_in_its_folder(entries, students):
    assert list(found(as_zip(dict.fromkeys(entries.split(), "")), TWO)) == students.split()


@pytest.mark.parametrize("stray", ["a.txt", "class.zip", "marks_2026_03_final.csv"])
def test_a_file_beside_the_students_gets_a_warning(given, stray):
    with pytest.warns(InputWarning, match=f"not marked: {stray}"):
        assert found(given({stray: "0", "ann/a.txt": "1"})) == {"ann": "1"}


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("one/ann/a.txt one/bob/a.txt two/cy/a.txt", "several students in one;"),
        ("meta/info.txt work/ann/a.txt work/bob/a.txt", "several students in work;"),
        ("one/ann_1_2_a.txt two/bob_3_4_a.txt", "several students in one, two;"),
        ("notes.txt", "a folder for each student"),
    ],
)
def test_a_layout_that_is_not_clear_is_refused(given, entries, cause):
    with pytest.raises(InputError, match=cause):
        found(given(dict.fromkeys(entries.split(), "")))


def test_one_students_two_copies_are_held(given):
    assert found(given({"draft/a.txt": "0", "final/a.txt": "1"}), alone=True) == {"class": "held"}


@pytest.mark.parametrize("name", ["作" * 90 + ".pdf", "x/" * 3000 + "y", "a\nb?.pdf", "."])
def test_an_awkward_name_costs_nothing(name):
    entries = {"ann/a.txt": "1", f"ann/{name}": "", "bob/a.txt": "2"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert found(as_zip(entries)) == {"ann": "1", "bob": "2"}


def test_an_entry_that_comes_twice_is_two_candidates():
    assert found(as_zip([("ann/a.txt", "0"), ("ann/a.txt", "1")])) == {"ann": "held"}


@pytest.mark.parametrize(
    "entries",
    [
        {"ann/a.txt": "intact", "ann/old/a.txt": "0"},
        {"ann/x": "", "ann/x/a.txt": "1"},
        {"ann/hw.zip": "no zip"},
        {"ann_4_90_a.txt": "intact", "ann_4_text.html": "0"},
        {"ann_4_text.html": "intact"},
    ],
)
def test_a_bad_entry_holds_only_its_own_answer(entries):
    bob = "bob/a.txt" if "/" in min(entries) else "bob_5_91_a.txt"
    with pytest.warns(InputWarning, match="ann"):
        rows = found(as_zip(packed(entries | {bob: "2"}).replace(b"intact", b"broken")))
    assert rows == {"ann": "held", "bob": "2"}


def test_no_damage_to_a_students_zip_stops_the_class():
    draw, entries = random.Random(0), {}
    for student in range(300):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", draw.choice([0, 8, 12, 14])) as archive:
            archive.writestr("a.txt", "right")
        data.getbuffer()[draw.randrange(data.tell())] = draw.randrange(256)
        entries[f"s{student}/hw.zip"] = data.getvalue()
    with pytest.warns(InputWarning):
        rows = found(as_zip(entries))
    assert len(rows) == 300 and set(rows.values()) == {"right", "held"}


def test_the_limits_hold_for_all_the_zips_together(monkeypatch):
    monkeypatch.setattr(limits, "ZIP_BYTES", 10)
    sizes = {"ann": 6, "bob": 6, "cy": 4}
    path = as_folder({f"{name}/hw.zip": packed({"a.txt": "x" * n}) for name, n in sizes.items()})
    with pytest.warns(InputWarning, match="bob's hw.zip: 12 bytes"):
        assert found(path) == {"ann": "xxxxxx", "bob": "held", "cy": "xxxx"}


def test_a_full_disk_stops_the_run(given, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = given({"ann/hw.zip": packed({"a.txt": "1"})})
    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(InputError, match="No space left"):
        found(path)


def test_300_students_are_found():
    path = as_zip({f"s{n}_{n}_9{n}_{name}": "1" for n in range(300) for name in TWO})
    with submissions_in(path, TWO) as submissions:
        assert all(isinstance(find_answer(s, "a.txt", TWO), Path) for s in submissions)
    assert len(submissions) == 300


def test_an_agent_from_canvas_finds_its_helper_and_is_not_overwritten(cli):
    question = "name='a'\nkind='agent'\nfile='agent.py'\nclass='A'\nworld='wumpus'\nepisodes=1"
    Path("a.toml").write_text(f"[[question]]\n{question}\nseed=1\nmarks=[[-1, 2]]")
    agent = "import helper\nclass A:\n    def act(self, percept): return helper.MOVE"
    path = as_folder({"ann_4_90_agent-1.py": agent, "ann_4_91_helper-1.py": "MOVE = 'Climb'"})
    (row,) = json.loads(cli("grade", "a.toml", path, "--format", "json").stdout)["students"]
    assert (row["student"], row["total"]) == ("ann", 2)
    assert cli("grade", "a.toml", path, "-o", "class/ann_4_91_helper-1.py").exit_code == 2
