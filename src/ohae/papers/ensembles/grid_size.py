"""How large a grid of weights the exact search takes on."""

from math import comb

from ohae.errors import OhaeError

# Admits five members on the 0.01 grid (4.6 million points), but not six (97 million).
MAX_GRID_POINTS = 5_000_000


def grid_points(members: int, steps: int) -> int:
    return comb(steps + members - 1, members - 1)


def refuse_large_grid(members: int, steps: int) -> None:
    if (points := grid_points(members, steps)) > MAX_GRID_POINTS:
        raise OhaeError(
            f"{members} members in {steps} steps make a grid of {points:,} points, and the exact search stops at "
            f"{MAX_GRID_POINTS:,}: use the fast search (search: fast)"
        )
