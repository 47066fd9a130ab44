# yaml-language-server: $schema=../../schemas/river.json
title: Missionaries and cannibals
kind: river
call: solve(missionary, cannibal, seats)
answer: remaining
defaults:
  unsafe:
    - {outnumbered: [missionary], by: [cannibal]}
cases:
  - {name: smallest, travellers: {missionary: 1, cannibal: 1}, expect: {cost: 1}}
  - {name: classic, travellers: {missionary: 3, cannibal: 3}, expect: {cost: 11, optimal_paths: 4}}
  - {name: four, travellers: {missionary: 4, cannibal: 4}, expect: unsolvable}
  - {name: uneven, travellers: {missionary: 4, cannibal: 3}, expect: {cost: 11}}
  - {name: five, travellers: {missionary: 5, cannibal: 5}, boat: {seats: 3}, expect: {cost: 11}}
  - {name: six, hidden: true, travellers: {missionary: 6, cannibal: 6}, boat: {seats: 3}}
  - {name: crowd, hidden: true, travellers: {missionary: 12, cannibal: 12}, boat: {seats: 4}}
