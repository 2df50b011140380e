"""How much of the whole conjecture language `prove` decides, how fast, and whether rightly.

    python benchmarks/language.py [--count 200] [--seed 0] [--time-limit 20] [--list]

A numeric search that shares no code with the product calls a conjecture false if it finds a
violation and confirms it in high precision, and otherwise true, which is only an opinion. "Proved"
is wrong if the search finds a violation. "Refuted" is wrong if the counterexample clearly satisfies
the conclusion or clearly fails a hypothesis.
"""

import argparse
import re
import statistics
import sys
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from random import Random

from language_templates import TEMPLATES, conjecture
from numeric_claims import Claim, judge
from numeric_search import violation

COLUMNS = ["proved", "refuted", "undecided", "refused", "wrong"]


def generated(count, seed):
    """Distinct (kind, text) pairs, with the kinds in turn."""
    random, kinds = Random(seed), {}
    for kind in islice(cycle(TEMPLATES), count):
        for _ in range(10_000):
            text = conjecture(random, kind)
            sides = re.split(" [<>=]= ", text.rpartition(" then ")[2])
            if text not in kinds and len(set(sides)) == len(sides):
                break
        else:
            sys.exit(f"There are too few conjectures of the kind {kind!r}: lower --count.")
        kinds[text] = kind
    return [(kind, text) for text, kind in kinds.items()]


def outcome(text, example, time_limit):
    """(column, remark, seconds) for the product's answer, given the search's counterexample."""
    import verify  # here, so that --list runs without the product

    start = time.perf_counter()
    try:
        answer = verify.prove(text, time_limit=time_limit)
    except verify.BadInput as error:
        return "refused", str(error).partition("\n")[0], time.perf_counter() - start
    seconds = time.perf_counter() - start
    if answer.verdict == "proved" and example:
        return "wrong", f"proved, but violated by {example}", seconds
    if answer.verdict == "refuted":
        found = judge(Claim(text), answer.counterexample)
        if found == "holds" or found.startswith("unmet"):
            return "wrong", f"refuted by {answer.counterexample}, but {found}", seconds
        if found != "violated":
            return "refuted", found, seconds
        if not example:
            return "refuted", "missed by the search", seconds
    return answer.verdict, "", seconds


def report(counts, remarks, times):
    total = sum(counts.values(), Counter())
    print("| Kind | " + " | ".join(column.capitalize() for column in COLUMNS) + " |")
    print("|---|" + "---:|" * len(COLUMNS))
    for kind, row in [*counts.items(), ("**all**", total)]:
        print(f"| {kind} | " + " | ".join(str(row[column]) for column in COLUMNS) + " |")
    decided = total["proved"] + total["refuted"]
    print(f"\nDecided: {decided} of {len(times)} ({decided / len(times):.1%}).")
    print(f"Seconds: median {statistics.median(times):.2f}, worst {max(times):.2f}.")
    print(
        f"Counterexamples: {remarks['not checkable']} not checkable, {remarks['tie']} too close to "
        f"call, {remarks['missed by the search']} confirmed where the search found none."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=20, help="seconds for each conjecture")
    parser.add_argument("--list", action="store_true", help="only print the search's opinions")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    sys.set_int_max_str_digits(0)  # a counterexample may have very long entries
    counts, remarks, times = defaultdict(Counter), Counter(), []
    for kind, text in generated(options.count, options.seed):
        example = violation(Claim(text))
        line = f"{kind}\t{'false' if example else 'true'}\t{text}"
        if options.list:
            print(line, flush=True)
            continue
        column, remark, seconds = outcome(text, example, options.time_limit)
        counts[kind][column] += 1
        remarks[remark] += 1
        times.append(seconds)
        if remark or column == "undecided":
            print(f"{column}\t{line}\t{remark}".rstrip(), file=sys.stderr)
    if not options.list:
        report(counts, remarks, times)
    return int(any(row["wrong"] for row in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
