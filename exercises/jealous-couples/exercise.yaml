# yaml-language-server: $schema=../../schemas/river.json
title: The jealous couples
kind: river
call: solve(puzzle)
cases:
  - name: smallest
    travellers: {husband1: 1, wife1: 1}
    expect: {cost: 1}
  - name: two-couples
    travellers: {husband1: 1, wife1: 1, husband2: 1, wife2: 1}
    unsafe:
      - {together: [wife1, husband2], unless: [husband1]}
      - {together: [wife2, husband1], unless: [husband2]}
    expect: {cost: 5}
  - name: three-couples
    travellers: &three {husband1: 1, wife1: 1, husband2: 1, wife2: 1, husband3: 1, wife3: 1}
    unsafe: &three-rules
      - {together: [wife1, husband2], unless: [husband1]}
      - {together: [wife1, husband3], unless: [husband1]}
      - {together: [wife2, husband1], unless: [husband2]}
      - {together: [wife2, husband3], unless: [husband2]}
      - {together: [wife3, husband1], unless: [husband3]}
      - {together: [wife3, husband2], unless: [husband3]}
    expect: {cost: 11, optimal_paths: 486}
  - name: four-couples
    travellers: &four {husband1: 1, wife1: 1, husband2: 1, wife2: 1, husband3: 1, wife3: 1, husband4: 1, wife4: 1}
    unsafe: &four-rules
      - {together: [wife1, husband2], unless: [husband1]}
      - {together: [wife1, husband3], unless: [husband1]}
      - {together: [wife1, husband4], unless: [husband1]}
      - {together: [wife2, husband1], unless: [husband2]}
      - {together: [wife2, husband3], unless: [husband2]}
      - {together: [wife2, husband4], unless: [husband2]}
      - {together: [wife3, husband1], unless: [husband3]}
      - {together: [wife3, husband2], unless: [husband3]}
      - {together: [wife3, husband4], unless: [husband3]}
      - {together: [wife4, husband1], unless: [husband4]}
      - {together: [wife4, husband2], unless: [husband4]}
      - {together: [wife4, husband3], unless: [husband4]}
    expect: unsolvable
  - {name: three-in-a-bigger-boat, hidden: true, travellers: *three, unsafe: *three-rules, boat: {seats: 3}}
  - {name: four-in-a-bigger-boat, hidden: true, travellers: *four, unsafe: *four-rules, boat: {seats: 3}}
