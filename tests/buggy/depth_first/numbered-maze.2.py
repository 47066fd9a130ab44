def solve(grid):
    w = len(grid[0])
    cells = "".join(grid)
    tried = set()

    def beside(k):
        if k + w < len(cells):
            yield k + w
        if k % w != w - 1:
            yield k + 1
        if k >= w:
            yield k - w
        if k % w != 0:
            yield k - 1

    def shortest(k):
        if cells[k] == "g":
            return [k + 1]
        tried.add(k)
        for n in beside(k):
            if cells[n] != "0" and n not in tried:
                tail = shortest(n)
                if tail:
                    return [k + 1, *tail]
        return None

    return shortest(cells.index("s"))
