# yaml-language-server: $schema=../../schemas/river.json
title: The bridge and the torch
kind: river
seed: public  # `grader new` replaces this with a secret one
call: solve(times, seats)
cases:
  - {name: smallest, travellers: {a: 1}, times: {a: 3}, expect: {cost: 3}}
  - {name: three, travellers: {a: 1, b: 1, c: 1}, times: {a: 1, b: 2, c: 5}, expect: {cost: 8}}
  - name: classic
    travellers: &four {a: 1, b: 1, c: 1, d: 1}
    times: {a: 1, b: 2, c: 5, d: 10}
    expect: {cost: 17, optimal_paths: 2}
  - {name: escort-is-best, travellers: *four, times: {a: 9, b: 1, c: 8, d: 7}, expect: {cost: 26}}
  - {name: narrow, travellers: {a: 1, b: 1}, times: {a: 1, b: 2}, boat: {seats: 1}, expect: unsolvable}
  - name: six
    hidden: true
    travellers: &six {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1}
    times: {a: 12, b: 3, c: 8, d: 1, e: 20, f: 6}
  - name: three-abreast
    hidden: true
    travellers: *six
    times: {a: 30, b: 2, c: 25, d: 1, e: 28, f: 4}
    boat: {seats: 3}
  - {name: strangers, hidden: true, generate: {style: times, size: 6, count: 3}}
