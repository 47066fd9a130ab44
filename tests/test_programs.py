"""`call: stdin`: whole programs in Python, C and C++."""

import os

import pytest
from helpers import BINARY, EXERCISES, FARMER, FIRST, grader, needs

from grader.languages.c import Compiled

needs_compiler = needs("cc", "c++")
C_EXERCISE = EXERCISES / "numbered-maze-c"
ELL = {"grid": "S.\n#G\n"}


def ran(course, source, submit="solver.py", case=ELL, **keys):
    keys = {"answer": "numbers", "kind": "maze" if "grid" in case else "river"} | keys
    course.spec(call="stdin", submit=submit, cases=[case], **keys)
    return grader("check", course.path, course.write(f"student/{submit}", source), "--format", "json").cases[
        0
    ]


@pytest.mark.parametrize(
    ("form", "output", "verdict"),
    [
        ("numbers", "Rows?\n1-2-4\r\nlength 2\n2\n", "pass"),
        ("numbers", "1-3-4\n1 - 2 - 4", "pass"),
        ("numbers", "1-3-4", "illegal"),
        ("numbers", "Size? Path: 1-2-4", "pass"),
        ("numbers", "1-2-4\nvisited: 1-3", "pass"),
        ("numbers", "-1", "wrong"),
        ("numbers", "2\n-1", "wrong"),
        *(
            ("moves", words, "wrong")
            for words in ("No path", "NO", "There is no solution.", "Path not found!", "None")
        ),
        *(
            ("cells", words, "wrong")
            for words in ("IMPOSSIBLE", "Path: None", "The goal cannot be reached", "[]")
        ),
        *(
            ("moves", words, "wrong")
            for words in ("Couldn't find a path", "It isn't solvable", "NO_PATH", "No escape")
        ),
        ("moves", "Walls hit: none\nPath: R", "illegal"),
        ("numbers", "0\nNo path", "wrong"),
        ("moves", "no path yet\nPath: RD", "pass"),
        ("numbers", "1 2 4", "malformed"),
        ("numbers", "", "malformed"),
        ("cells", "[(0, 0), (0, 1), (1, 1)]", "pass"),
        ("cells", "(0 0)\n(0 1)\n(1 1)", "pass"),
        ("moves", "done\nRD\nEND", "pass"),
    ],
)
def test_what_a_program_prints(course, form, output, verdict):
    assert ran(course, f"print({output!r})", answer=form)["verdict"] == verdict


@pytest.mark.usefixtures("either_worker", "hints_once")
@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        (
            "assert open(0).read() == '2 2\\nS.\\n#G\\n'\nif __name__ == '__main__': print('1-2-4'); exit()",
            "pass",
            "",
        ),
        (
            "import threading, time\nthreading.Thread(target=lambda: time.sleep(0.1) or print('1-2-4')).start()",
            "pass",
            "",
        ),
        ("input(); input(); input(); print('1-2-4'); input('Press enter')", "pass", ""),
        ("out = open(1, 'w'); out.write('1-2-4')", "pass", ""),
        ("import atexit, matplotlib; atexit.register(print, '1-2-4')", "pass", ""),
        ("\n1 / 0", "crash", "ZeroDivisionError: division by zero (solver.py, line 2)"),
        ("print(", "crash", "SyntaxError"),
        ("exit(3)", "crash", "status 3"),
        ("while True: print('1-2-4')", "timeout", "still"),
    ],
)
def test_python_programs(course, source, verdict, words):
    case = ran(course, source, limits={"seconds": 0.3})
    assert (case["verdict"], words in (case["message"] or "")) == (verdict, True)


def test_a_river_as_numbers(course):
    numbers = "4 2 0 2  1 1 0 1  1 0 0 1  1 0 0 1  1 0 0 1  1 0 0 1 1 0 1 0 0 0  1 0 0 0 1 1 1 0 0 0".split()  # noqa: SIM905
    first = "(0 0 0 0) (1 0 1 0) (0 0 1 0) (1 1 1 0) (0 1 0 0) (1 1 0 1) (0 1 0 1) (1 1 1 1)"
    source = f"assert open(0).read().split() == {numbers}\nprint({first!r})"
    assert ran(course, source, case=FARMER, answer="states")["cost"] == 7
    assert (
        ran(course, source, case=FARMER, answer="states", task="all")["message"] == "found 1 of 2 solutions"
    )


@needs_compiler
def test_the_last_column_bug_passes_one_maze_but_not_the_exercise(course):
    sample = C_EXERCISE / "samples/row_of_last_column.c"
    assert ran(course, sample.read_text(), "solver.c", {"grid": FIRST, "legend": BINARY})["verdict"] == "pass"
    run = grader("check", C_EXERCISE, sample, "--format", "json")
    assert run.status == 1
    assert len(run.submission["counterexample"]["grid"].replace("\n", "")) <= 25


def c_program(body, top=""):
    headers = "".join(
        f"#include <{name}.h>\n" for name in ("assert", "stdio", "stdlib", "string", "unistd", "sys/socket")
    )
    return f'{headers}{top}\nint main(void) {{\n{body};\nputs("1-2-4");\n}}\n'


@needs_compiler
@pytest.mark.parametrize("machine", ["newest", "1", "spawned", *["0"] * (os.geteuid() == 0)])
@pytest.mark.usefixtures("hints_once")
def test_c_programs_and_their_compiler_are_contained(course, monkeypatch, machine):
    monkeypatch.setenv("PATHGRADER_LANDLOCK_ABI", machine)
    monkeypatch.setenv("PATHGRADER_SPAWN", str(int(machine == "spawned")))
    course.spec(
        call="stdin",
        submit="solver.c",
        answer="numbers",
        cases=[ELL],
        limits={"seconds": 0.25, "memory_mb": 64},
    )
    header = course.write("course/secret.h", "")
    expected = {
        "right": (c_program(""), "pass", ""),
        "deep": (
            c_program(
                "down(500000)",
                "int down(int n) { volatile char pad[99]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }",
            ),
            "pass",
            "",
        ),
        "syntax": (
            c_program("int x = "),
            "crash",
            "does not compile: expected expression before ';' token (solver.c, line 9)",
        ),
        "unlinked": (c_program("gone()", "void gone(void);"), "crash", "undefined reference to `gone'"),
        "segfault": (c_program("*(volatile int *)8 = 1"), "crash", "segmentation fault"),
        "assert": (c_program("assert(0)"), "crash", "abort"),
        "loop": (c_program("for (;;)"), "timeout", "CPU time"),
        "memory": (
            c_program("for (;;) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }"),
            "memory",
            "64 MB",
        ),
        "include": (c_program("", f'#include "{header}"'), "crash", "does not compile"),
        "incbin": (c_program("", f'__asm__(".incbin \\"{course.path}\\"");'), "crash", "does not compile"),
        "read": (c_program(f'if (!fopen("{course.path}", "r")) return 9'), "crash", "status 9"),
        "fork": (c_program("if (fork() < 0) return 9"), "crash", "status 9"),
        "socket": (c_program("if (socket(AF_INET, SOCK_STREAM, 0) < 0) return 9"), "crash", "status 9"),
    }
    run = course.grade({f"{name}.c": source for name, (source, _, _) in expected.items()}, "--jobs", "1")
    for each in run.json["submissions"]:
        (case,), (_, verdict, words) = each["cases"], expected[each["student"]]
        assert (case["verdict"], words in (case["message"] or "")) == (verdict, True), (
            each["student"],
            case["message"],
        )


@needs_compiler
def test_the_compiler_is_limited(course, monkeypatch):
    monkeypatch.setattr("grader.languages.compiler.BUILD_SECONDS", 1)
    bomb = "#define A0 x++;\n" + "".join(f"#define A{n + 1} {f'A{n} ' * 10}\n" for n in range(12))
    assert "too much time" in ran(course, c_program("int x; A12", bomb), "solver.c")["message"]


@needs_compiler
def test_several_files_and_c_plus_plus(course):
    course.write("student/helper.cpp", "int four() { return 4; }")
    course.write("student/test.cpp", "int main() {}")
    source = '#include <iostream>\nint four();\nint main() { std::cout << "1-2-" << four() << std::endl; }'
    assert ran(course, source, "solver.cpp")["verdict"] == "pass"


def test_no_compiler_is_not_a_zero(course, monkeypatch):
    monkeypatch.setenv("PATH", str(course.folder))
    course.spec(submit="solver.c", answer="numbers", cases=[ELL])
    run = course.grade({"a.c": c_program("")})
    assert (run.status, run.verdicts, "needs a compiler" in run.err) == (2, ["ungraded"], True)


@needs_compiler
def test_only_the_sources_that_the_solver_needs_are_linked(course):
    files = {
        "tempCodeRunnerFile.cpp": "return 4; }",
        "src/four.cpp": '#include "four.h"\nint four() { return 4; }',
        "include/four.h": "int four();",
        "old.cpp": "int four() { return 3; }",
        "run.cpp": "void show(); int main() { show(); }",
        "build/CMakeFiles/id.cpp": "int main() {}",
    }
    for name, text in files.items():
        course.write(f"student/{name}", text)
    source = '#include <cstdio>\n#include "four.h"\nvoid show() { printf("1-2-%d", four()); }'
    course.spec(submit="solver.cpp", answer="numbers", cases=[ELL])
    assert course.check(files={"solver.cpp": source.encode("utf-16")}).verdicts == ["pass"]


@needs_compiler
@pytest.mark.parametrize(
    ("top", "flags", "verdict"),
    [
        ("consteval int one() { return 1; }", [], "pass"),
        ("int concept = INT_MAX;", [], "pass"),
        ("consteval int one() { return 1; }", ["-std=c++11"], "crash"),
        ("", ["--no-such-flag"], "ungraded"),
    ],
)
def test_the_standard_and_the_flags(course, top, flags, verdict):
    assert ran(course, c_program("", top), "solver.cpp", flags={"cpp": flags})["verdict"] == verdict


@needs_compiler
@pytest.mark.parametrize(
    ("driver", "verdict"),
    [
        ("void show(void);\nint main() { show() }", "ungraded"),
        ('#include "solver.h"\nint main() { Shown s; show(); }', "crash"),
    ],
)
def test_an_error_in_a_provided_file_is_the_staffs_unless_it_includes_the_students(course, driver, verdict):
    course.write("course/driver.c", driver)
    course.write("student/solver.h", "void show(void);")
    assert ran(course, "void show(void) {}", "solver.c", provide=["driver.c"])["verdict"] == verdict


@needs_compiler
@pytest.mark.parametrize(
    ("suffix", "top", "body", "line", "words"),
    [
        (
            "c",
            "int seen[4];",
            "volatile int at = 1 << 28; seen[at] = 1",
            9,
            "out of bounds for type 'int [4]'",
        ),
        (
            "c",
            "int down(int n) { volatile char pad[999]; pad[0] = 1; return down(n + 1) + pad[0]; }",
            "down(0)",
            7,
            "the stack overflows",
        ),
        ("c", "", "*(volatile int *)8 = 1", 9, "memory that is not the program's"),
        ("cpp", "#include <vector>", "std::vector<int> v; *(volatile int *)&v[3] = 1", 9, "out of bounds"),
        ("cpp", "bool mark(int n) { if (n) abort(); }", "mark(0); abort()", 7, "no `return`"),
    ],
)
def test_a_crash_gets_its_line(course, suffix, top, body, line, words):
    course.spec(submit=f"solver.{suffix}", answer="numbers", cases=[ELL], limits={"seconds": 3})
    (student,) = course.grade({f"a.{suffix}": c_program(body, top)}).json["submissions"]
    (finding,) = student["findings"]
    assert (finding["line"], words in finding["message"]) == (line, True), finding


def test_a_script_that_an_adapter_runs_gets_no_false_notes(course):
    course.write(
        "course/adapter.py",
        "import runpy, sys\ndef run():\n    sys.argv = ['', 1]\n    return runpy.run_path('solver.py')['path']",
    )
    course.spec(provide=["adapter.py"], call="adapter.run()", cases=[{"grid": "SG"}])
    student = course.check("import sys\npath = [(0, 0), (0, sys.argv[1])]").submission
    assert (student["score"], student["notes"]) == (1, [])


def test_a_program_is_missing_though_another_of_its_files_is_there(course):
    course.spec(submit=["main.py", "main.cpp"], call="stdin", answer="numbers", cases=[ELL])
    assert grader(
        "check", course.path, course.write("student/main.cpp", "").parent, "--format", "json"
    ).verdicts == ["missing"]


@needs_compiler
@pytest.mark.parametrize("test", ["#ifdef TEST\nint main() {}\n#endif", "int main() {}"])
def test_a_helper_may_have_a_main_for_its_own_tests(course, test):
    course.write("student/helper.c", f"void go(void) {{}}\n{test}")
    assert ran(course, c_program("go()", "void go(void);"), "solver.c")["verdict"] == "pass"


@needs_compiler
def test_a_program_is_built_once_for_all_parts(course, monkeypatch):
    built, build = [], Compiled.build
    monkeypatch.setattr(Compiled, "build", lambda *given: built.append(given[2].submit) or build(*given))
    course.spec(submit="once.c", answer="moves", cases=[ELL], parts={"best": {}, "any": {"task": "any"}})
    run = course.check("", files={"once.c": '#include <stdio.h>\nint main() { puts("RD"); }'})
    assert (run.verdicts, built.count("once.c")) == (["pass"] * 2, 1)
