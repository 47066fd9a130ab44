# yaml-language-server: $schema=../../schemas/maze.json
title: Breadth-first and depth-first
kind: maze
seed: public  # `grader new` replaces this with a secret one
parts:
  bfs: {call: bfs(problem), strategy: bfs, points: 10}
  dfs: {call: dfs(problem), strategy: dfs, points: 10}
defaults:
  legend:
    costs: {",": 2, "~": 5}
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
  - {name: field, generate: {style: open, rows: 24, cols: 30, density: 0.05}}
  - {name: braided, hidden: true, generate: {style: braided, rows: 15, cols: 21, count: 2}}
  - {name: moor, hidden: true, generate: {style: weighted, rows: 14, cols: 20, count: 2}}
