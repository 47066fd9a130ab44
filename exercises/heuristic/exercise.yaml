# yaml-language-server: $schema=../../schemas/maze.json
title: A heuristic for eight directions
kind: maze
seed: public  # `grader new` replaces this with a secret one
task: heuristic
call: h(state, goal)
max_expansions: [2x, 1.3x, 1x]
defaults:
  moves: octile
cases:
  - name: smallest
    grid: SG
  - name: room
    grid: |
      ...........
      .S.........
      .....#.....
      .....#...G.
      ...........
  - name: walled-in
    grid: |
      S..#.
      ...#G
    expect: unsolvable
  - {name: field, generate: {style: open, rows: 20, cols: 30, density: 0.1, count: 2}}
  - {name: rubble, hidden: true, generate: {style: open, rows: 40, cols: 30, density: 0.15, count: 3}}
