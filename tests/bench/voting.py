"""The benchmark of `relix preferences`."""
import random
from typing import Iterator

from measure import RELIX, Bench, Cost, Row, run


def million_votes(bench: Bench) -> Iterator[Row]:
    """Simulated, with a judge, a task and lengths, so that both fits are made in full."""
    rng = random.Random(1)
    strengths = [rng.lognormvariate(0, 0.7) for _ in range(200)]
    votes = bench.directory / "votes.csv"
    with votes.open("w") as out:
        out.write("prompt,worker,left,right,winner,left_length,right_length\n")
        for _ in range(1_000_000):
            a, b = rng.sample(range(200), 2)
            wins = rng.random() * (strengths[a] + strengths[b]) < strengths[a]
            winner = "tie" if rng.random() < 0.2 else "left" if wins else "right"
            out.write(f"{rng.randrange(100_000)},{rng.randrange(5000)},simulated-{a},simulated-{b},"
                      f"{winner},{rng.randrange(2000)},{rng.randrange(2000)}\n")

    def attempt() -> Cost:
        with bench.database() as db:
            return run([RELIX, "preferences", "--db", db, votes])

    cost = bench.median(attempt)
    yield Row("1,000,000 votes among 200 agents: a file to stored votes and ratings", cost,
              outcome="target 10 s", met=cost.seconds < 10)
