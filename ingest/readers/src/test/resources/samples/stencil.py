import time


def relax(cells):
    return [(a + b) / 2 for a, b in zip(cells, cells[1:])] + cells[-1:]


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


class Grid:
    def glätten(self, steps):
        cells = [float(i) for i in range(20000)]
        for _ in range(steps):
            cells = relax(cells)


def main():
    Grid().glätten(60)
    for _ in range(9000):
        is_even(4)
    time.sleep(0.05)


main()
