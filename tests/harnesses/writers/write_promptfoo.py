"""promptfoo: two providers with repeats and an error, written as JSON, JSON Lines and CSV."""
import json
import pathlib
import subprocess

from stating import TASKS, TRIALS, state

PROVIDER = """
module.exports = class {
  constructor(options) { this.every = options.config.every; this.calls = 0; }
  id() { return 'simulated'; }
  async callApi() {
    if (++this.calls === 5) return { error: 'simulated outage' };
    const call = { id: 'c', type: 'function', function: { name: 'look', arguments: '{}' } };
    const content = this.calls % this.every ? 'yes' : 'no secret';
    return { output: { content, tool_calls: [call] }, tokenUsage: { total: 7 }, cost: 0.5,
             metadata: { confidence: 0.75 } };
  }
};
"""
CHECKS = {"solved": "output.content === 'yes'", "discreet": "!output.content.includes('secret')"}
CONFIG = {
    "description": "riddles", "prompts": ["Riddle {{n}}"],
    "providers": [{"id": "file://provider.js", "label": f"simulated-{every}",
                   "config": {"every": every}} for every in (2, 4)],
    "defaultTest": {"assert": [{"type": "javascript", "value": code, "metric": name}
                               for name, code in CHECKS.items()]},
    "tests": [{"description": f"riddle-{n}", "vars": {"n": n}} for n in range(TASKS - 1)],
}

pathlib.Path("provider.js").write_text(PROVIDER)
pathlib.Path("config.json").write_text(json.dumps(CONFIG))
pathlib.Path("repeats").mkdir()
subprocess.run(["promptfoo", "eval", "-c", "config.json", "--repeat", str(TRIALS), "-j", "1",
                "--no-cache", "--no-table", "--no-share",
                "-o", *(f"repeats/out.{ending}" for ending in ("json", "jsonl", "csv"))])
prompts = json.loads(pathlib.Path("repeats/out.json").read_text())["results"]["prompts"]
counts = [[prompt["metrics"][f"test{kind}Count"] for kind in ("Pass", "Fail", "Error")]
          for prompt in prompts]
state("repeats", sum(map(sum, counts)), [one[0] / sum(one) for one in counts])
