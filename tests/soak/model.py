"""What must count, given all that one client was told had been done."""
import dataclasses


@dataclasses.dataclass
class Source:
    name: str
    runs: list
    state: str = "standing"  # or "retracted" or "purged"


class Model:
    def __init__(self):
        self.sources = []  # in the order sent; a later one may revise a run of an earlier one
        self.watched = []  # runs written to a watched file
        self.retracted_batches = set()
        self.confidences = {}  # the latest annotation of each run, by id

    def count(self, runs):
        """By id. Of two versions of a run, the later counts."""
        return {run["id"]: {**run, "confidence": self.confidences.get(run["id"],
                                                                      run.get("confidence"))}
                for run in runs if run["batch"] not in self.retracted_batches}

    def posted(self, *states):
        return [run for source in self.sources if source.state in states for run in source.runs]

    def counted_posts(self):
        return self.count(self.posted("standing"))

    def counted(self):
        return self.count(self.posted("standing") + self.watched)

    def stored_ids(self):
        """One for each stored version."""
        return [run["id"] for run in self.posted("standing", "retracted") + self.watched]
