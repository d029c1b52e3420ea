"""Runs the benchmarks and prints the table of docs/performance.md. `make bench` calls it."""
import argparse
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

import computing
import distributed
import harness
import judging
import loading
import running
import serving
import showing
import voting
from measure import Bench, Row

Case = Callable[[Bench], Iterator[Row]]
USUAL: list[Case] = [
    computing.paper, loading.million, loading.large_log, loading.transcripts, loading.unchanged,
    serving.posts, serving.freshness, computing.many_benchmarks, computing.growth, computing.large,
    running.proxy_delay, running.proxy_streams, running.runner, judging.rules, judging.labels,
    judging.model_judge, voting.million_votes, showing.show]
NAMED_ONLY: list[Case] = [serving.two_daemons, loading.ten_million, distributed.on_citus]
BENCHMARKS = {case.__name__: case for case in USUAL + NAMED_ONLY}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=BENCHMARKS,
                        help="two_daemons, ten_million and on_citus run only when named")
    parser.add_argument("--peer", metavar="COMMAND",
                        help="analyses the directory of HAL results that is added to it")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median is shown")
    options = parser.parse_args()

    missed = False
    print("| Work | relix | Beside | Outcome | |\n|---|---|---|---|---|")
    server = harness.Server.create(durable=True)
    try:
        with tempfile.TemporaryDirectory(prefix="relix-bench-") as directory:
            bench = Bench(server, Path(directory), options.repeats, options.peer)
            for case in [BENCHMARKS[name] for name in options.only or []] or USUAL:
                for row in case(bench):
                    print(row, flush=True)
                    missed |= row.met is False
    finally:
        server.remove()
    return missed


if __name__ == "__main__":
    sys.exit(main())
