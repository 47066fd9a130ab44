"""The report and the student's page, in a real browser."""

import csv
import os
import shutil
from urllib.parse import quote, urlencode

import pytest
from helpers import EXERCISES, RIGHT, ROOT, THREE, Course, grader, on_second_case, solver
from test_tracing import ROOMS, TUPLES

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = (
    shutil.which("chromium-headless-shell") or shutil.which("chromium") or shutil.which("chromium-browser")
)
FIREFOX = os.environ.get("PATHGRADER_TEST_FIREFOX")  # the program, to test in it instead
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = [pytest.mark.skipif(not (CHROMIUM or FIREFOX), reason="needs Chromium")]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        if FIREFOX:
            launched = driver.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            launched = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        with launched:
            yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(
        color_scheme="null", reduced_motion="null", forced_colors="null", contrast="null"
    ) as context:
        page, trouble = context.new_page(), []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
        page.set_default_timeout(20_000)
        yield page
        assert trouble == []


TAG = "<img src=x onerror=alert(1)>"
REVERSED = solver("return (search(grid, start, goal) or [])[::-1]")
CASES = [
    *THREE,
    {"name": "shut", "grid": "S#G\n"},
    {"name": "secret", "grid": "S....\n.###G\n", "hidden": True, "points": 2},
]
STUDENTS = {
    "Ana Núñez": (RIGHT, RIGHT),
    "Łukasz O\u2019Søn": (REVERSED, REVERSED),
    TAG: (on_second_case(f"print('looking')\nraise ValueError('</script>{TAG}')"), RIGHT),
    "lacks one": (RIGHT, None),
    "typo": ("def solve(:", RIGHT),
    "tardy": (TUPLES.replace("x < len(grid[0])", "x < len(grid[0]) - 1"), RIGHT),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("report"))
    course.spec(cases=CASES, parts={"first": {}, "second": {"submit": "other.py"}})
    files = {
        f"{name}/{file}": code
        for name, codes in STUDENTS.items()
        for file, code in zip(("solver.py", "other.py"), codes, strict=True)
        if code
    }
    adjust = course.write("adjust.csv", "tardy,-20,late\ntypo,1.5,nearly")
    course.grade(files | {"held.zip": "x"}, "--out", course.folder / "out", "--explain", "--adjust", adjust)
    return course.folder / "out"


def visit(page, out, **place):
    page.goto("about:blank")
    page.goto(f"{(out / 'report.html').as_uri()}#{urlencode(place, quote_via=quote)}")


def names(page):
    return page.locator("tr.student td:first-child").all_inner_texts()


def test_losses_add_up_and_agree_with_the_sheet(out, page):
    rows = list(csv.DictReader((out / "scores.csv").read_text("utf-8-sig").splitlines()))
    scored = [row for row in rows if row["score"]]
    for row in scored:
        visit(page, out, student=row["student"])
        lost = page.locator(".lost").evaluate_all("all => all.map(each => +each.dataset.lost)")
        assert sum(lost) == pytest.approx(float(row["max_score"]) - float(row["score"]))
        assert page.inner_text("h2").startswith(f"{row['student']}: {row['score']}/12")
        assert f"Parts: first {row['course/first']}/6, second {row['course/second']}/6." in page.inner_text(
            "main"
        )
    visit(page, out)
    mean = sum(float(row["score"]) for row in scored) / len(scored)
    assert f"7 submissions; over the 6 with a score, mean {round(mean, 2):g} " in page.inner_text("#summary")
    listed = page.locator("#cases tbody tr").evaluate_all(
        "all => all.map(row => [row.querySelector('a').text, +row.cells[1].textContent])"
    )
    assert listed == sorted(listed, key=lambda pair: -pair[1])
    assert dict(listed) == {
        name: sum(1 + name.endswith("secret") - float(row[name]) for row in scored)
        for name in rows[0]
        if name.count("/") == 2
    }
    by_bug = [float(text) for text in page.locator("#bugs td:nth-child(2)").all_inner_texts()]
    assert (sum(by_bug), by_bug) == (sum(dict(listed).values()), sorted(by_bug, reverse=True))


def test_a_student(out, page):
    visit(page, out, student="Łukasz O\u2019Søn")
    page.get_by_text("9 more cases").click()
    page.get_by_text("Show this hidden case").first.wait_for()
    assert page.inner_text("main").count("passes, with no points") == 2
    assert page.locator("article polyline[stroke-dasharray]").count() == 7
    secret = page.locator("h4:has-text('first/secret'):has(.tag) + details")
    assert secret.locator("svg").count() == 0
    secret.locator("summary").click()
    secret.get_by_role("img", name="The reference's path").wait_for()

    visit(page, out, student=TAG)
    assert all(text in page.inner_text("main") for text in (f"</script>{TAG}", "It printed\nlooking"))
    assert page.locator("img").count() == 0
    visit(page, out, student="tardy")
    assert all(
        text in page.inner_text("main") for text in ("adjusted", "solver.py:12: if 0", "The smallest puzzle")
    )
    assert page.get_attribute("[aria-current]", "data-line") == "12"


def test_everything_leads_to_students(out, page):
    for panel, text, wanted in (
        ("#bugs", "path reversed", ["Łukasz O\u2019Søn"]),
        ("#cases", "course/second/one", ["held", "lacks one", "Łukasz O\u2019Søn"]),
        ("#histogram", "100% or more", ["Ana Núñez"]),
    ):
        visit(page, out)
        page.locator(panel).get_by_role("link", name=text).click()
        page.wait_for_selector("nav")
        assert names(page) == wanted
    for name, words in (
        ("lacks one", "the file or function is missing, in 5 cases"),
        ("typo", "the code does not load, in 5 cases"),
    ):
        visit(page, out)
        page.locator("#attention").get_by_role("link", name=name).click()
        page.get_by_text(words).wait_for()


def test_search_and_history(out, page):
    visit(page, out)
    searches = {
        "nunez, ana": ["Ana Núñez"],
        "lukasz o'son": ["Łukasz O\u2019Søn"],
    }
    for query, wanted in searches.items():
        page.fill("#search", query)
        assert names(page) == wanted
    page.fill("#search", "")
    page.get_by_label("Score from").fill("12")
    assert names(page) == ["Ana Núñez"]
    page.get_by_label("Score from").fill("")
    page.fill("#most", "5.9")
    assert names(page) == ["tardy", "Łukasz O\u2019Søn"]
    page.fill("#most", "")
    page.fill("#search", "first/two")
    for _ in range(2):
        page.get_by_role("button", name="Score").click()
    before = names(page)
    assert (before[0], len(before)) == (TAG, 5)
    page.locator("#students").get_by_role("link", name="typo").click()
    page.reload()
    assert page.inner_text("h2").startswith("typo")
    page.go_back()
    page.wait_for_selector("[aria-sort=descending]")
    assert (names(page), page.input_value("#search")) == (before, "first/two")
    page.go_forward()
    page.get_by_role("heading", name="typo").wait_for()


def test_a_phone_and_paper(out, page):
    page.set_viewport_size({"width": 390, "height": 800})
    for place in ({"student": "tardy"}, {"case": "course/first/two"}, {}):
        visit(page, out, **place)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("#students").get_by_role("link", name="Ana Núñez").bounding_box()["height"] < 30
    visit(page, out, student="typo")
    if FIREFOX:  # which Playwright cannot put in print mode
        return
    page.emulate_media(media="print")
    assert not any(other in page.inner_text("body") for other in ("lacks one", "mean", "The class"))


def test_a_breach_shows_the_state_that_was_waiting_and_rivers_their_banks(course, page):
    for exercise in ("astar", "farmer"):
        grader(
            "grade", EXERCISES / exercise, EXERCISES / exercise / "samples", "--out", course.folder / exercise
        )
    visit(page, course.folder / "astar", student="greedy")
    assert page.locator("circle.waiting").count() > 0
    assert "the state that was waiting" in page.inner_text("main")
    visit(page, course.folder / "farmer", student="near_bank_only")
    assert "X 4" in page.inner_text("main")


def test_a_pair_is_side_by_side(course, page):
    course.grade(
        {"a.py": TUPLES, "b.py": TUPLES.replace("todo", "work"), "c.py": RIGHT},
        "--similar",
        "--out",
        course.folder / "out",
    )
    visit(page, course.folder / "out")
    page.get_by_role("link", name="a and b").click()
    page.wait_for_selector(".pair")
    assert ["todo" in text for text in page.locator(".pair .code:has(.alike)").all_inner_texts()] == [
        True,
        False,
    ]
    assert page.inner_text("article h3") == "Nobody else has this passage"


def test_the_replay(course, page):
    source = TUPLES.replace("x < len(grid[0])", "x < len(grid[0]) - 1") + "# </script><img src=x>\n"
    course.spec(cases=ROOMS).grade({"ana.py": source}, "--explain", "--out", course.folder / "out")
    assert "--also html=" in course.check(source, format="table").out
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((course.folder / "out/feedback/ana.html").as_uri())

    def line():
        return page.get_attribute("[aria-current]", "data-line")

    assert (line(), page.locator("circle.wrong").count(), page.locator("img").count()) == ("12", 1, 0)
    assert "</script><img src=x>" in page.inner_text(".code")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="Wrong step").press("ArrowLeft")
    assert (line(), page.locator("circle.wrong").count()) == ("11", 0)
    page.get_by_label("Step", exact=True).fill("0")
    assert (line(), page.locator("circle").count()) == ("3", 0)
    page.get_by_role("button", name="Play").click()
    page.wait_for_selector("circle.current")
    page.get_by_role("button", name="Wrong step").click()
    assert (line(), page.get_by_role("button", name="Play").count()) == ("12", 1)
    assert page.locator(".status code").all_inner_texts() == ["todo", "todo"]
    assert "`" not in page.inner_text("main")


def test_a_timeout_shows_its_line_on_a_puzzle_with_coordinates_and_costs(course, page):
    course.spec(limits={"seconds": 0.1}, cases=[{"grid": "S~G\n", "legend": {"costs": {"~": 7}}}])
    course.grade({"a.py": "def solve(*_):\n    for _ in iter(int, 1): pass"}, "--out", course.folder / "out")
    visit(page, course.folder / "out", student="a")
    assert "solver.py:2: for _ in iter" in page.inner_text("article")
    assert page.get_by_role("img", name="The student's path").count() == 0
    texts = page.get_by_role("img", name="The puzzle").locator("text").all_text_contents()
    assert texts == ["0", "0", "1", "2", "7", "S", "G"]
    if FIREFOX:
        return
    page.emulate_media(media="print")
    assert page.locator("article").first.evaluate("each => getComputedStyle(each).breakInside") == "avoid"


LAB = {
    "maze-bfs": [
        ROOT / "tests/buggy/off_by_one/maze-bfs.1.py",
        EXERCISES / "maze-bfs/samples/breadth_first.py",
    ],
    "missionaries": [
        EXERCISES / "missionaries/samples" / name for name in ("empty_bank_unsafe.py", "breadth_first.py")
    ],
    "keys-and-doors": [
        EXERCISES / "keys-and-doors/samples" / name for name in ("walks_through_doors.py", "breadth_first.py")
    ],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Twelve students on three exercises. student0 has three bugs, and the next three have one each."""
    course = Course(tmp_path_factory.mktemp("lab"))
    for index, (name, (wrong, right)) in enumerate(LAB.items(), 1):
        shutil.copytree(EXERCISES / name, course.folder / "lab" / name)
        for number in range(12):
            course.write(
                f"class/student{number}/{name}/solver.py",
                (wrong if number in (0, index) else right).read_text(),
            )
    grader(
        "grade",
        course.folder / "lab",
        course.folder / "class",
        "--out",
        course.folder / "out",
        "--explain",
        "--similar",
        "--jobs",
        "1",
    )
    return course.folder / "out"


def test_exercises_have_their_own_figures_columns_and_bugs(lab, page):
    visit(page, lab)
    assert page.locator("#exercises tbody tr", has_text="maze-bfs").locator("td").all_inner_texts() == [
        "maze-bfs",
        "13.33/15",
        "10",
        "20",
    ]
    page.get_by_role("button", name="missionaries").click()
    assert names(page)[:2] == ["student0", "student2"]
    page.fill("#search", "11")
    assert names(page) == ["student11"]
    visit(page, lab, bug="maze-bfs: a legal move is turned down")
    assert names(page) == ["student0", "student1"]
    for place in ({"case": "keys-and-doors/go-back"}, {"exercise": "keys-and-doors"}):
        visit(page, lab, **place)
        assert {
            text.partition(":")[0] for text in page.locator("tr.student td:last-child").all_inner_texts()
        } == {"keys-and-doors"}
    visit(page, lab, student="student5")
    page.get_by_text("The student's code").first.click()
    page.get_by_role("group", name="keys-and-doors/solver.py").wait_for()


def test_a_students_page_has_a_cause_a_picture_and_a_replay_for_each_exercise(lab, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((lab / "feedback/student0.html").as_uri())
    assert page.locator(".exercise h2").all_inner_texts() == [
        "maze-bfs: 5/15",
        "keys-and-doors: 1/6",
        "missionaries: 5/7",
    ]
    for exercise in page.locator(".exercise").all():
        assert all(exercise.locator(each).count() for each in (".hint code", ".pictures", ".replay .blamed"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#contents").get_by_role("button", name="keys-and-doors").click()
    assert page.inner_text(".exercise:focus h2").startswith("keys-and-doors")
    doors = page.locator(".exercise").nth(1)
    assert doors.locator(".replay .frames .wrong").count() == 1
    doors.get_by_role("button", name="The answer").click()
    assert doors.locator(".replay .answer").count() > 1


def test_back_and_reload_keep_the_place(lab, page):
    visit(page, lab, student="student0")
    page.get_by_text("The student's code").nth(1).click()
    page.get_by_role("button", name="Forward").nth(1).click()
    link = page.locator(".exercise").nth(2).get_by_role("link").first
    link.focus()
    place = "[scrollY, document.activeElement.textContent, document.querySelectorAll('details[open]').length, [...document.querySelectorAll('.status')].map(each => each.textContent)]"
    before = page.evaluate(place)
    page.keyboard.press("Enter")
    page.get_by_text("Who has it").wait_for()
    for move in (page.go_back, page.reload):
        move()
        page.get_by_text("The student's code").first.wait_for()
        assert page.evaluate(place) == before
    assert before[0] > 0 and before[2] == 1


def test_the_pages_are_accessible(lab, page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    views = ["", "student=student0", "group=1", "exercise=maze-bfs"]
    for address in (
        *(f"{(lab / 'report.html').as_uri()}#{view}" for view in views),
        (lab / "feedback/student0.html").as_uri(),
    ):
        page.goto("about:blank")
        page.goto(address)
        assert [(each["id"], each["nodes"][0]["html"]) for each in axe.run(page).response["violations"]] == []


def test_a_class_of_a_thousand(course, page):
    course.spec(cases=THREE[:1]).grade(
        {f"student{n}.py": REVERSED if n % 4 else RIGHT for n in range(1000)}, "--out", course.folder / "out"
    )
    visit(page, course.folder / "out")
    assert page.inner_text("#count") == "The first 200 of 1000"
    page.fill("#most", "0")
    page.get_by_role("button", name="Show them all").click()
    assert len(names(page)) == 750
    page.fill("#search", "999")
    page.get_by_role("link", name="student999").click()
    page.get_by_text("Your path is right, but backwards").wait_for()


def test_a_long_paths_frames_show_the_wrong_step_in_order(course, page):
    folder = EXERCISES / "keys-and-doors"
    grader(
        "check",
        folder,
        course.write("own/solver.py", "def solve(*_): return 'WE' * 20 + 'N'"),
        "--trust",
        "--case",
        "go-back",
        "--also",
        f"html={course.folder / 'page.html'}",
    )
    page.goto((course.folder / "page.html").as_uri())
    captions = page.locator(".pictures .frames").first.locator("figcaption").all_inner_texts()
    assert captions == ["Start", *(f"Step {step}" for step in range(33, 41))]
