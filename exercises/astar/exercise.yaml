# yaml-language-server: $schema=../../schemas/maze.json
title: A* on a budget
kind: maze
seed: public  # `grader new` replaces this with a secret one
call: solve(problem)
strategy: astar
max_expansions: 1x
parts:
  mazes: {}
  graphs:  # on mazes, two classic bugs can go unseen
    kind: graph
    cases:
      - name: dear-last-step
        edges: [[s, g, 9], [s, a, 2], [a, g, 2]]
        start: s
        goal: g
      - name: cheaper-later
        edges: [[s, m, 5], [s, a, 1], [a, m, 1], [m, g, 1]]
        start: s
        goal: g
      - {name: apart, edges: [[s, a, 1], [b, g, 1]], start: s, goal: g, expect: unsolvable}
      - {name: roads, hidden: true, generate: {style: traps, nodes: 20, count: 2}}
defaults:
  legend:
    costs: {",": 2, "~": 5}
  moves: octile
cases:
  - name: smallest
    grid: SG
  - name: pond
    grid: |
      .....
      S~~~G
      .....
  - name: two-ways
    grid: |
      .......
      .#####.
      G..S...
      .#####.
      .......
  - name: walled-in
    grid: |
      S..#.
      .#.#G
      ...#.
    expect: unsolvable
  - {name: field, generate: {style: open, rows: 34, cols: 40, density: 0.03}}
  - {name: braided, hidden: true, generate: {style: braided, rows: 15, cols: 21, count: 2}}
  - {name: moor, hidden: true, generate: {style: weighted, rows: 14, cols: 20, count: 2}}
