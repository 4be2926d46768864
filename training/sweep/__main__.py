"""Applies recipes and catalogued keywords to small scripts, and runs the results."""

import argparse
import difflib
import logging
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from random import Random
from typing import TypeVar

from tqdm import tqdm

from codemend_lsp.catalog.availability import lacking
from codemend_lsp.catalog.cookbook import read_recipes, recipes
from codemend_lsp.catalog.environment import OWN
from codemend_lsp.catalog.library import catalog
from training.sweep.trials import example_trials, keyword_trials, recipe_trials, record_quiet

Item = TypeVar("Item")

parser = argparse.ArgumentParser(prog="python -m training.sweep", description=__doc__)
parser.add_argument("names", nargs="*", help="recipes or elements; all of both by default")
parser.add_argument("--file", type=Path, action="append", default=[], help="a file of recipes")
parser.add_argument("--keywords", action="store_true", help="only the catalogued keywords")
parser.add_argument("--scripts", type=int, default=1, help="how many to try each way on")
parser.add_argument("--show", action="store_true", help="print every edit, not only faulty ones")
parser.add_argument("--visible", action="store_true", help="also list edits that change nothing")
parser.add_argument("--sample", type=float, default=1, help="the share of them to try")
options = parser.parse_args()
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

chosen = [recipe for path in options.file for recipe in read_recipes(path)]
chosen += [recipes()[name] for name in options.names if name in recipes()]
elements = [name for name in options.names if name not in recipes()]
if not chosen and not elements:
    chosen, elements = [] if options.keywords else list(recipes().values()), catalog().elements()

is_older = bool(lacking(OWN.versions))
is_all, quiet = not options.names and not options.file, []
is_whole = is_all and options.sample == 1 and not is_older


def sampled(items: Iterable[Item]) -> list[Item]:
    random = Random(0)
    return [item for item in items if random.random() < options.sample]


trials = chain(
    *(recipe_trials(recipe, options.scripts) for recipe in sampled(chosen)),
    keyword_trials(sampled(elements)),
    sampled(example_trials()) if is_all and not options.keywords else (),
)
count = faults = 0
for trial in tqdm(trials, unit=" edits", disable=None):
    fault = trial.fault()
    if fault and is_older and trial.is_void():
        continue
    count, faults = count + 1, faults + bool(fault)
    note = fault or ("changes nothing" if options.visible and not trial.is_visible() else "")
    if is_whole and trial.is_keyword and not (fault or trial.is_visible()):
        quiet.append(trial.name)
    if note or options.show:
        lines = difflib.ndiff(trial.before.splitlines(), (trial.after or "").splitlines())
        changed = [f"    {line}" for line in lines if line[0] in "+-"]
        tqdm.write("\n".join([f"{trial.name}: {note or 'ok'}", *changed]))
if is_whole:
    record_quiet(quiet)
print(f"{count} edits, {faults} faults")
raise SystemExit(bool(faults))
