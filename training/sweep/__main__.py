"""Applies recipes and catalogued keywords to small scripts, and runs the results."""

import argparse
import difflib
import logging
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from codemend_lsp.catalog.cookbook import read_recipes, recipes
from codemend_lsp.catalog.library import catalog
from training.sweep.trials import keyword_trials, recipe_trials, record_quiet

parser = argparse.ArgumentParser(prog="python -m training.sweep", description=__doc__)
parser.add_argument("names", nargs="*", help="recipes or elements; all of both by default")
parser.add_argument("--file", type=Path, action="append", default=[], help="a file of recipes")
parser.add_argument("--keywords", action="store_true", help="only the catalogued keywords")
parser.add_argument("--scripts", type=int, default=1, help="how many to try each way on")
parser.add_argument("--show", action="store_true", help="print every edit, not only faulty ones")
parser.add_argument("--visible", action="store_true", help="also list edits that change nothing")
options = parser.parse_args()
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

chosen = [recipe for path in options.file for recipe in read_recipes(path)]
chosen += [recipes()[name] for name in options.names if name in recipes()]
elements = [name for name in options.names if name not in recipes()]
if not chosen and not elements:
    chosen, elements = [] if options.keywords else list(recipes().values()), catalog().elements()

trials = chain(
    *(recipe_trials(recipe, options.scripts) for recipe in chosen), keyword_trials(elements)
)
count = faults = 0
is_whole, quiet = not options.names and not options.file, []
for trial in tqdm(trials, unit=" edits", disable=None):
    fault = trial.fault()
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
