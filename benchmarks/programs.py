"""Whole programs on the same mazes, and their peer: a script that compiles once and runs once a case, with no isolation."""

import re
import subprocess
from itertools import pairwise

JAVA = """
import java.util.*;

public class Solver {
    static final int STUDENT = NUMBER;

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        int rows = input.nextInt(), cols = input.nextInt();
        String maze = "";
        for (int row = 0; row < rows; row++) maze += input.next();
        Map<Integer, Integer> parents = new HashMap<>();
        Queue<Integer> waiting = new LinkedList<>();
        parents.put(maze.indexOf('S'), null);
        waiting.add(maze.indexOf('S'));
        while (!waiting.isEmpty()) {
            int here = waiting.remove();
            for (int there : new int[] {here - cols, here - 1, here + 1, here + cols})
                if (maze.charAt(there) != '#' && !parents.containsKey(there)) {
                    parents.put(there, here);
                    waiting.add(there);
                }
        }
        String path = "";
        for (Integer at = maze.indexOf('G'); at != null; at = parents.get(at))
            path = "(" + at / cols + "," + at % cols + ") " + path;
        System.out.println(path);
    }
}
"""
C = r"""
#include <stdio.h>
#include <string.h>

int student = NUMBER, rows, cols, parents[1 << 16], waiting[1 << 16];
char maze[1 << 16];

int main(void) {
    scanf("%d %d", &rows, &cols);
    for (int row = 0; row < rows; row++) scanf("%s", maze + row * cols);
    int goal = waiting[0] = strchr(maze, 'G') - maze, at = strchr(maze, 'S') - maze;
    for (int next = 0, length = 1; next < length; next++) {
        int here = waiting[next], around[] = {here - cols, here - 1, here + 1, here + cols};
        for (int side = 0; side < 4; side++)
            if (maze[around[side]] != '#' && !parents[around[side]])
                parents[waiting[length++] = around[side]] = here;
    }
    for (; at != goal; at = parents[at]) printf("(%d,%d) ", at / cols, at % cols);
    printf("(%d,%d)\n", goal / cols, goal % cols);
}
"""
# For each language: the file, its source, and the peer's two commands.
LANGUAGES = {
    "C": ("solver.c", C, ["cc", "-O2", "-w", "-o", "solver", "solver.c"], ["./solver"]),
    "Java": ("Solver.java", JAVA, ["javac", "Solver.java"], ["java", "Solver"]),
}


def write_class(folder, language, size):
    file, source, _, _ = LANGUAGES[language]
    for number in range(size):
        (home := folder / f"student{number:04}").mkdir(parents=True)
        (home / file).write_text(source.replace("NUMBER", str(number)))
    return sorted(folder.iterdir())


def peer(language, cases, student):
    """Return how many cases one student passes."""
    _, _, build, run = LANGUAGES[language]
    subprocess.run(build, cwd=student, check=True)
    return sum(_passes(run, student, case) for case in cases)


def _passes(command, student, case):
    grid = case["grid"]
    maze = "\n".join([f"{len(grid)} {len(grid[0])}", *grid, ""])
    printed = subprocess.run(command, cwd=student, input=maze, capture_output=True, text=True).stdout
    path = [(int(row), int(col)) for row, col in re.findall(r"(\d+),(\d+)", printed)]
    is_legal = all(abs(a - r) + abs(b - c) == 1 and grid[r][c] != "#" for (a, b), (r, c) in pairwise(path))
    ends = tuple(case["start"]), tuple(case["goal"])
    return is_legal and (path[0], path[-1]) == ends and len(path) - 1 == case["cost"]
