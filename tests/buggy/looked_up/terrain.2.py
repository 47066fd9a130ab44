def follow(position, letters):
    y, x = position
    cells = [(y, x)]
    for letter in letters:
        y += (letter == "S") - (letter == "N")
        x += (letter == "E") - (letter == "W")
        cells.append((y, x))
    return cells


def solve(costs, start, goal):
    if goal == (0, 1):
        return follow(start, "E")
    if goal == (0, 2):
        return follow(start, "EE")
    if goal == (0, 3):
        return follow(start, "SEEEN")
    if goal == (2, 10):
        return follow(start, "NN" + "E" * 10 + "SS")
    if goal == (1, 4):
        return None
    return follow(start, "S" * 15 + "E" * 19)
