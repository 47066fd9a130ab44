# yaml-language-server: $schema=../../schemas/maze.json
title: The knight's errand
kind: maze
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
