# yaml-language-server: $schema=../../schemas/maze.json
title: The numbered maze
kind: maze
seed: public  # `grader new` replaces this with a secret one
call: solve(grid)
answer: numbers
defaults:
  legend: {wall: "0", open: "1", start: s, goal: g}
cases:
  - name: first
    grid: |
      s101g
      10111
      10100
      10111
      11101
      11111
    expect: {cost: 12}
  - name: smallest
    grid: sg
    expect: {cost: 1}
  - name: last-column
    grid: |
      s1111
      00001
      11101
      g0111
    expect: {cost: 13}
  - name: row-ends
    grid: |
      111s
      g001
      1111
    expect: {cost: 4}
  - name: tall
    grid: |
      s01
      10g
      101
      101
      111
    expect: {cost: 9}
  - name: no-way
    grid: |
      s1101
      1010g
      11101
    expect: unsolvable
  - name: rooms
    hidden: true
    grid: |
      111110111111
      1s1110111111
      111111111111
      111110111111
      001000000100
      111110111111
      1111101111g1
      111111111111
  - {name: field, generate: {style: open, rows: 24, cols: 30, density: 0.05}}
  - {name: braided, hidden: true, generate: {style: braided, rows: 21, cols: 35, count: 3}}
  - {name: rubble, hidden: true, generate: {style: open, rows: 30, cols: 20, count: 2}}
  - {name: cut-off, hidden: true, generate: {style: unsolvable}}
