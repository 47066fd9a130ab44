title: Eight ways across country
kind: maze
call: solve(costs, start, goal)
defaults:
  moves: octile
  legend: {costs: {"~": 5}}
cases:
  - name: smallest
    grid: |
      SG
  - name: slant
    grid: |
      S...
      ....
      ...G
  - name: pillar
    grid: |
      S#.
      ..G
  - name: pond
    grid: |
      S.~~..
      ..~~..
      .....G
  - name: reeds
    grid: |
      #.~.#.
      S...~.
      ~...#.
      ~.~#.G
      ~~..~.
  - name: shallows
    grid: |
      .~~..
      S~.G.
      ~.#~.
      ....~
  - name: crack
    grid: |
      S.#..
      ..#.G
      ...#.
      .....
  - name: sealed
    grid: |
      S.#.
      .~#G
      ..#.
    expect: unsolvable
