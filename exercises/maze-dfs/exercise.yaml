# yaml-language-server: $schema=../../schemas/maze.json
title: Any way out
kind: maze
task: any
call: solve(grid, start, goal)
cases:
  - name: smallest
    grid: SG
    expect: {cost: 1}
  - name: corner
    grid: |
      S..#
      ##.#
      G..#
    expect: {cost: 6}
  - name: two-ways
    grid: |
      .......
      .#####.
      G..S...
      .#####.
      .......
    expect: {cost: 3}
  - name: tall
    grid: |
      S#.
      .#G
      .#.
      .#.
      ...
    expect: {cost: 9}
  - name: wide
    grid: |
      S.#.......#..
      ..#.#####.#.#
      .##.#...#...G
      ....#.#.####.
      .##...#......
    expect: {cost: 20}
  - name: walled-in
    grid: |
      S..#.
      .#.#G
      ...#.
    expect: unsolvable
  - name: open-field
    hidden: true
    grid: |
      ..............
      .S............
      ......#.......
      ......#.......
      ......#.......
      ......#....#..
      ...........#..
      ...........#..
      .........###..
      ............G.
  - name: switchbacks
    hidden: true
    grid: |
      G...#....
      ###.#.##.
      ....#.#..
      .####.#.#
      ......#.S
