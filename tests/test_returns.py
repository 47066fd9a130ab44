"""From a download to a filled gradebook and a zip of feedback, with groups, on each platform."""

import csv
import html
import io
import re
import zipfile
from datetime import datetime

import pytest
from helpers import EXERCISES, RIGHT, ROOT, THREE, Course, grader, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.dates import deadline
from grader.model.judgement import Judgement

WRONG = "def solve(*_): raise ValueError('<b>é</b> =1+1')"
CANVAS = 'Student,ID,SIS Login ID,Lab (55)\nPoints Possible,,,3\n"Arden, Mira",101,ma,\n"Boll, Teo",102,tb,\n"Cruz, Lia",103,lc,\n'
CANVAS_GROUPS = (
    "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
    '"Arden, Mira",101,,ma,A,Red Team 2,9,\n"Boll, Teo",102,,tb,A,Red Team 2,9,\n"Cruz, Lia",103,,lc,A,,,\n'
)
MOODLE = (
    "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 31,Mira Arden,,Red,,3.00,-,\nParticipant 32,Teo Boll,,Red,,3.00,-,\nParticipant 7,Lia Cruz,,Default group,,3.00,-,\n"
)
TEAMS = {
    "Red_7_assignsubmission_file/solver.py": RIGHT,
    "Default group_assignsubmission_file/solver.py": WRONG,
}


def graded(course, download, book=None, *flags, book_name="book.csv", **sheets):
    flags += ("--gradebook", course.write(book_name, book)) if book else ()
    flags += tuple(
        each for flag, text in sheets.items() for each in (f"--{flag}", course.write(f"{flag}.csv", text))
    )
    path = course.write("download.zip", zipped(download))
    return grader(
        "grade", course.path, path, "--out", course.folder / "out", "--format", "json", "--jobs", "1", *flags
    )


def column(course, title, name="gradebook.csv", encoding="utf-8", delimiter=","):
    text = (course.folder / "out" / name).read_bytes().decode(encoding)
    return [row[title] for row in csv.DictReader(io.StringIO(text), delimiter=delimiter)]


def returned(course, reader):
    """Return each file of the zip, by the id that the platform's importer reads in its name."""
    file = course.folder / "out/feedback.zip"
    with zipfile.ZipFile(file if file.exists() else io.BytesIO(zipped({}))) as archive:
        pairs = [
            (reader(name), archive.read(name).decode())
            for name in archive.namelist()
            if name.endswith(".txt")
        ]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def as_moodle_reads(name):
    """Moodle splits each part of the path at underscores: a name, a participant's number, and a plugin's type and name."""
    folder, file = name.split("/")
    _, participant, *plugin = folder.split("_")
    assert plugin == ["assignsubmission", "file"] and file[0] not in ".~"
    return int(participant)


def as_canvas_reads(name):
    """Canvas takes the first two numbers between underscores for the user and the attachment."""
    words = name.split("_")
    assert "/" not in name and not words[-1].startswith("link") and not name.startswith("._")
    return tuple(int(word) for word in words if word.isdigit())[:2]


def as_brightspace_reads(name):
    return re.fullmatch(r"(\d+-\d+ - [^/]+)/[^/]+", name)[1]


def test_canvas_groups(course):
    download = {
        "redteam2_102_9001_solver.py": WRONG,
        "redteam2_102_9005_solver-1.py": RIGHT,
        "cruzlia_LATE_103_9002_solver.py": WRONG,
    }
    alone = graded(course, download, CANVAS)
    assert "If it is a group, export its group set" in alone.json["notes"][0]
    assert returned(course, as_canvas_reads).keys() == {(103, 9002)}
    run = graded(
        course,
        download,
        CANVAS,
        groups=CANVAS_GROUPS,
        adjust="student,points,reason\nRed Team 2,-1,No report\nma,-1,Was absent",
    )
    assert column(course, "Lab (55)") == ["3", "1", "2", "0"]
    assert [each["group"] for each in run.json["submissions"]] == ["Red Team 2", "Red Team 2", None]
    files = returned(course, as_canvas_reads)
    assert files.keys() == {(102, 9005), (103, 9002)}
    assert "No report" in files[102, 9005] and "Was absent" not in files[102, 9005]
    assert "feedback.zip has nothing for Arden, Mira; send theirs from feedback/ by hand" in run.json["notes"]
    assert [line.split()[-4:] for line in run.err.splitlines()[-2:]] == [
        ["Canvas,", "under", "Grades,", "Import."],
        ["page,", "with", "Re-Upload", "Submissions."],
    ]


def test_a_canvas_group_with_an_outsiders_number_is_in_doubt(course):
    run = graded(course, {"redteam2_103_9001_solver.py": RIGHT}, CANVAS, groups=CANVAS_GROUPS)
    assert (column(course, "Lab (55)"), returned(course, as_canvas_reads)) == (["3", "", "", ""], {})
    assert "a student who is not in it" in run.json["notes"][0]


def test_moodle_teams_get_a_copy_and_a_comment_each(course):
    graded(course, TEAMS)
    assert returned(course, as_moodle_reads) == {}  # 7 is the team's number, and also another student's
    graded(course, TEAMS, MOODLE, adjust="student,points\nRed,set 2\nTeo Boll,set 1")
    assert column(course, "Grade") == ["2", "1", "0"]
    scores = {
        number: re.search(r"Score: (\d)", text)[1]
        for number, text in returned(course, as_moodle_reads).items()
    }
    assert scores == {31: "2", 32: "1", 7: "0"}
    comment = column(course, "Feedback comments")[2]
    assert (
        comment.startswith("<p>Score: 0/3.</p>")
        and "<b>" not in comment
        and "<b>é</b> =1+1" in html.unescape(comment)
    )


def test_a_rerun_tells_of_moodles_box_and_keeps_a_comment_that_is_not_ours(course):
    def told(run):
        return any("Allow updating records" in note for note in run.json["notes"])

    assert [told(graded(course, TEAMS, MOODLE)) for _ in range(2)] == [False, False]
    book = (course.folder / "out/gradebook.csv").read_text().replace("<p>Score: 3/3.</p>", "See me", 1)
    run = graded(course, TEAMS, book, adjust="student,points\nRed,-1")
    assert (
        told(run)
        and "Mira Arden: already has a comment, which is kept; --overwrite replaces it" in run.json["notes"]
    )
    assert [text[:14] for text in column(course, "Feedback comments")[:2]] == ["See me", "<p>Score: 2/3."]


def test_a_reordered_worksheet_is_filled(course):
    rows = [[row[at] for at in (5, 7, 1, 3, 0, 2, 6, 4)] for row in csv.reader(MOODLE.splitlines())]
    graded(course, TEAMS, "\n".join(map(",".join, rows)))
    assert column(course, "Grade") == ["3", "3", "0"]


def test_a_moodle_name_loses_its_underscores(course):
    graded(course, {"Mira_de Arden_31_assignsubmission_file_solver.py": RIGHT})
    assert returned(course, as_moodle_reads).keys() == {31}


@pytest.mark.parametrize(
    ("titles", "word", "waiting", "name", "encoding", "delimiter"),
    [
        (
            "Last Name|First Name|Username|Total Pts|Grading Notes|Notes Format|Feedback to Learner|Feedback Format",
            "attempt",
            "Needs Grading",
            "gradebook.csv",
            "utf-8-sig",
            ",",
        ),
        (
            "Last Name|First Name|Username|Total Pts|Grading Notes|Notes Format|Feedback to Learner|Feedback Format",
            "attempt",
            "",
            "gradebook.xls",
            "utf-16",
            "\t",
        ),
        (
            "Achternaam|Voornaam|Gebruikersnaam|Totaal|Notities|Indeling|Feedback|Opmaak",
            "poging",
            "Te beoordelen",
            "gradebook.xls",
            "utf-16",
            "\t",
        ),
    ],
)
def test_blackboard(course, titles, word, waiting, name, encoding, delimiter):
    titles = titles.split("|")
    titles[3] = f"Lab 1 [{titles[3]}: 30 Score] |664617"
    rows = [
        titles,
        *(
            [last, "X", user, waiting, *[""] * 4]
            for last, user in (("Arden", "m_arden"), ("Böll", "tboll"), ("Cruz", "lcruz"))
        ),
    ]
    book = "".join(delimiter.join(f'"{each}"' for each in row) + "\r\n" for row in rows).encode(encoding)
    download = {
        f"Lab 1_m_arden_{word}_2027-03-0{day}-10-00-00_solver.py": code
        for day, code in ((1, WRONG), (3, RIGHT))
    }
    download[f"Lab 1_lcruz_{word}_2027-03-01-10-00-00_solver.py"] = WRONG
    sheets = {
        "groups": "Username;Group\nm_arden;A\ntboll;A",
        "adjust": "student,points,reason,due\ntboll,,Ill,21 March 2027",
    }
    run = graded(course, download, book, "--due", "2027-03-02", book_name=name.replace("grade", ""), **sheets)
    assert column(course, titles[3], name, encoding, delimiter) == [
        "0",
        "30",
        "0",
    ]  # the extension is one member's alone
    assert column(course, titles[6], name, encoding, delimiter)[1] == "<p>Score: 3/3.</p>"
    assert column(course, titles[7], name, encoding, delimiter) == ["HTML"] * 3
    assert run.err.splitlines()[-1].endswith(f"{name} to Blackboard, in the gradebook, with Upload.")
    assert not (course.folder / "out/feedback.zip").exists()


def test_brightspace(course):
    book = "Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:3>,End-of-Line Indicator\n#2301,Arden,Mira,,#\n#2302,Boll,Teo,,#\n#2303,Cruz,Lia,,#\n#2304,Dane,Odo,,#\n"
    folders = ["5-46 - Red - Mira Arden", "6-46 - 2303 Cruz", "7-46 - 2304 Other"]
    download = {f"{folder} - 05 March 2027 612 PM/solver.py": RIGHT for folder in folders}
    graded(course, download, book, groups="Group Name,First Name,Last Name\nRed,Mira,Arden\nRed,Teo,Boll")
    assert column(course, "Lab Points Grade <Numeric MaxPoints:3>") == ["3", "3", "3", ""]
    assert [*returned(course, as_brightspace_reads)] == folders[:2]


def test_a_list_of_groups_serves_repositories_and_names_its_faults(course):
    download = {"lab1-red/solver.py": RIGHT, "lab1-blue/solver.py": WRONG}
    assert graded(course, download, groups="student,team\nma,Red\ntb,Red\nlc,Blue").scores == {
        "lc": 0,
        "ma": 3,
        "tb": 3,
    }
    for text, words in (
        ("ma,Red", "no column headed `group`"),
        ("student,group\nma,Red\nma,Blue", "groups.csv:3: ma is in two groups"),
        ("who,group\nma,Red", "names no student"),
    ):
        run = graded(course, download, groups=text)
        assert (run.status, words in run.err) == (2, True)


def test_members_who_each_hand_in_keep_their_own(course):
    run = graded(course, {"ma.py": RIGHT, "tb.py": WRONG}, groups="student,group\nma,Red\ntb,Red\nlc,Red")
    assert run.scores == {"ma": 3, "tb": 0}
    assert run.json["notes"][0].startswith("Red: ma and tb each handed in work")


@pytest.mark.parametrize(
    "text",
    [
        "3/21/2027",
        "21/03/2027",
        "21 Mar 2027",
        "2027/03/21",
        "21.03.2027",
        "March 21, 2027",
        "21-Mar-2027",
        "21 mars 2027",
    ],
)
def test_a_date_with_one_reading(text):
    assert deadline(text) == datetime(2027, 3, 21, 23, 59, 59)
    assert deadline(f"{text} 17:30") == deadline(f"{text} 5:30 PM") == datetime(2027, 3, 21, 17, 30)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3/4/2027 23:59", r"4 March 2027 .* or 3 April 2027"),
        ("tomorrow", "not a deadline"),
        ("46467", "not a deadline"),
        ("21 March", "not a deadline"),
        ("2027-13-01", "not a deadline"),
    ],
)
def test_a_date_with_two_readings_or_none(text, words):
    with pytest.raises(ValueError, match=words):
        deadline(text)


@pytest.mark.parametrize("platform", ["Canvas", "Moodle", "Brightspace"])
@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana Lee", "Ana Lee", "Bo Li", "Team One"]),
            st.sampled_from(["", "", "Team One", "Team 2"]),
            st.integers(0, 2),
        ),
        min_size=2,
        max_size=6,
    )
)
def test_each_score_and_file_reaches_its_own_student_or_is_listed(tmp_path_factory, platform, students):
    """Each student has a name, a group, and a number of attempts. The work of unit n passes n cases, and says whose it is."""
    course = Course(tmp_path_factory.mktemp("class")).spec(
        cases=[{"grid": "S" + "." * n + "G"} for n in range(8)]
    )
    ids = range(1, len(students) + 1)
    units = [
        next(i for i, (_, other, _) in zip(ids, students, strict=True) if other == group) if group else own
        for own, (_, group, _) in zip(ids, students, strict=True)
    ]
    download = {}
    for unit in dict.fromkeys(units):
        name, group, attempts = students[unit - 1]
        for attempt in range(attempts):
            code = f"def solve(grid, *_):\n assert len(grid[0]) < {(unit if attempt == attempts - 1 else 0) + 2}, 'unit {unit}'\n return [(0, c) for c in range(len(grid[0]))]"
            download[
                {
                    "Canvas": f"{(group or name).lower().replace(' ', '')}_{unit}_{10 * unit + attempt}_solver{'-1' * attempt}.py",
                    "Moodle": f"{group or name}_{len(students) + 1 - unit if group else unit}_assignsubmission_file/solver.py",
                    "Brightspace": f"{unit}-9 - {f'{group} - ' * bool(group)}{name} - March {attempt + 1}, 2027 900 AM/solver.py",
                }[platform]
            ] = code
    header, row, title, reader = {
        "Canvas": ("Student,ID,Lab (5)", "{0},{1},", "Lab (5)", lambda name: as_canvas_reads(name)[0]),
        "Moodle": (
            "Identifier,Full name,Group,Grade,Maximum Grade",
            "Participant {1},{0},{2},,8",
            "Grade",
            as_moodle_reads,
        ),
        "Brightspace": (
            "Username,First Name,Lab Points Grade,End-of-Line Indicator",
            "u{1},{0},,#",
            "Lab Points Grade",
            lambda name: int(name.partition("-")[0]),
        ),
    }[platform]
    rows = [(name, own, group) for own, (name, group, _) in zip(ids, students, strict=True)]
    book = "\n".join([header, *(row.format(*each) for each in rows)])
    lists = {
        "Canvas": ("name,canvas_user_id,group_name", "{},{},{}"),
        "Brightspace": ("name,username,group", "{},u{},{}"),
    }
    sheets = (
        {"groups": "\n".join([lists[platform][0], *(lists[platform][1].format(*each) for each in rows)])}
        if platform in lists
        else {}
    )
    if not download:
        return
    notes = " ".join(graded(course, download, book, **sheets).json["notes"]).lower().replace(" ", "")
    files = returned(course, reader)
    for own, unit, cell, (name, group, _) in zip(ids, units, column(course, title), students, strict=True):
        is_listed = any(each.lower().replace(" ", "") in notes for each in (name, group) if each)
        assert cell == str(unit) or (cell == "" and is_listed)
        text = files.get(own if platform == "Moodle" else unit)
        assert is_listed if text is None else set(re.findall(r"unit (\d)", text)) == {str(unit)}
    assert files.keys() <= {*ids}


def test_copies_are_found_in_one_exercise_and_in_a_crowd(course):
    sources = [
        file.read_text()
        for file in sorted((ROOT / "tests/buggy").glob("*/*.py"))
        if len(file.read_text()) > 800
    ][::2]
    for name in ("one", "two"):
        course.write(
            f"lab/{name}/exercise.yaml",
            f"kind: maze\ncall: absent(grid)\ncases: {THREE[:1]}".replace("\\n", ""),
        )
    for n in range(8):
        course.write(f"class/s{n}/one/solver.py", sources[0 if n < 6 else n])
        course.write(f"class/s{n}/two/solver.py", sources[8 if n > 5 else n])
    run = grader(
        "grade",
        course.folder / "lab",
        course.folder / "class",
        "--similar",
        "--format",
        "json",
        "--jobs",
        "1",
    )
    assert [(each["exercise"], len(each["students"])) for each in run.json["similar"]] == [
        ("two", 2),
        ("one", 6),
    ]


@pytest.mark.parametrize("sample", ["WithRecords.java", "with_a_map.cpp", "with_arrays.c"])
def test_likeness_covers_each_language(course, sample, monkeypatch):
    # Likeness needs no compiler.
    monkeypatch.setattr("grader.grading.solver.Solver.run", lambda *_: Judgement("pass"))
    source, suffix = (EXERCISES / "ferry/samples" / sample).read_text(), sample.rpartition(".")[2]
    course.spec(call="stdin", submit=f"main.{suffix}", cases=THREE[:1])
    disguised = "// mine\n" + re.sub(r"\bstart\b", "origin", source)
    run = course.grade({f"a.{suffix}": source, f"b.{suffix}": disguised}, "--similar")
    assert [each["students"] for each in run.json["similar"]] == [["a", "b"]]
