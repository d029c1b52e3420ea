"""Prints the last line of .ci/run from the reports in a directory, and fails if anything did."""
import sys
from pathlib import Path
from xml.etree import ElementTree


def main(reports: Path) -> int:
    passed, failed = len(list(reports.glob("*.passed"))), len(list(reports.glob("*.failed")))
    skipped = 0
    for report in reports.glob("*.xml"):
        for test in ElementTree.parse(report).iter("testcase"):
            outcomes = {child.tag for child in test}
            if outcomes & {"failure", "error"}:
                failed += 1
            elif "skipped" in outcomes:
                skipped += 1
            else:
                passed += 1
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
