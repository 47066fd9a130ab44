# yaml-language-server: $schema=../../schemas/maze.json
title: The knight's errand
kind: maze
seed: public  # `grader new` replaces this with a secret one
call: solve(grid, start, goal)
defaults:
  moves: knight
cases:
  - name: smallest
    grid: |
      S##
      ##G
    expect: {cost: 1}
  - name: next-door
    grid: |
      SG..
      ....
      ....
    expect: {cost: 3}
  - name: chessboard
    grid: |
      .......G
      ........
      ........
      ........
      ........
      ........
      ........
      S.......
    expect: {cost: 6, optimal_paths: 108}
  - name: centre
    grid: |
      S..
      .G.
      ...
    expect: unsolvable
  - name: crowded
    grid: |
      ..#..#....S
      #...#..##..
      ..#....#..#
      G..##.....#
  - name: feint
    grid: |
      .......G
      ...#.#..
      S...#...
  - name: long-diagonal
    grid: |
      S.......
      ........
      ........
      ........
      ........
      ........
      ...G....
      ........
    expect: {cost: 3}
  - name: tower
    hidden: true
    grid: |
      .#.G
      ..#.
      #...
      ..#.
      .#..
      ...#
      #...
      ..#.
      .S..
  - {name: long-ride, generate: {style: open, rows: 36, cols: 44, density: 0.05}}
  - {name: rubble, hidden: true, generate: {style: open, rows: 9, cols: 14, density: 0.4, count: 3}}
