"""NeMo Evaluator: repeats, with one that fails."""
import asyncio
import pathlib

from nemo_evaluator import EvalEnvironment, SeedResult, SolveResult, VerifyResult, run_evaluation
from nemo_evaluator.engine import write_all

from stating import MODEL, TASKS, TRIALS, passes, state


class Riddles(EvalEnvironment):
    name = "riddles"

    async def seed(self, idx):
        return SeedResult(f"Riddle {idx}", "yes")

    async def verify(self, response, expected, sandbox=None, **metadata):
        return VerifyResult(float(response == expected))


class Simulated:
    calls = 0

    async def solve(self, task):
        self.calls += 1
        if self.calls == 2:
            return SolveResult("", error="simulated crash")
        return SolveResult("yes" if passes(self.calls, 0) else "no")


riddles, directory = Riddles(), pathlib.Path("repeats/riddles")
riddles.dataset = [{}] * TASKS
directory.mkdir(parents=True)
bundle = asyncio.run(run_evaluation(
    riddles, Simulated(), TRIALS, max_concurrent=1, skip_failed=True, step_log_dir=directory,
    config={"benchmark": "riddles", "model": MODEL, "repeats": TRIALS}))
write_all(bundle, directory)
state("repeats", TASKS * TRIALS, [bundle["benchmark"]["scores"]["pass@1"]["value"]])
