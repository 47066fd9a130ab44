# yaml-language-server: $schema=../../schemas/maze.json
title: Across country
kind: maze
call: solve(costs, start, goal)
defaults:
  legend:
    costs: {",": 2, "~": 5}
cases:
  - name: smallest
    grid: SG
    expect: {cost: 1}
  - name: round-the-pond
    grid: |
      S~~G
      ....
    expect: {cost: 5}
  - name: through-the-pond
    grid: |
      S~G
      .#.
      .#.
      .#.
      ...
    expect: {cost: 6}
  - name: marsh
    grid: |
      .....,,....
      .#~~~~~~~#.
      S,,~,,,~,,G
      .#~~~~~~~#,
      ,,,,,,,,,,,
    expect: {cost: 16}
  - name: island
    grid: |
      S,.#.
      .~.#G
      ,..#~
    expect: unsolvable
  - name: delta
    hidden: true
    grid: |
      G~,..~~..,..
      ,~~.,.~.#~~.
      .,~..#..,.~.
      ..,,~#.~~...
      ~..~..,.~,#.
      .~....~...,S
