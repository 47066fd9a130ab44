JUMPS = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)]


def can_land(board, square):
    return (
        square[0] in range(len(board))
        and square[1] in range(len(board[0]))
        and board[square[0]][square[1]] != "#"
    )


def solve(grid, start, goal):
    todo = [(start, [])]
    seen = {start}
    while todo:
        square, history = todo.pop(0)
        if square == goal:
            return history
        for a, b in JUMPS:
            landing = (square[0] + a, square[1] + b)
            if landing not in seen and can_land(grid, landing):
                seen.add(landing)
                todo.append((landing, [*history, square]))
    return None
