"""Checks the phrasebook against the catalogue and prints its size."""

from training.phrasebook.checking import faults
from training.phrasebook.reading import intents

book = intents()
found = list(faults(book))
phrases = {phrase.text.lower() for intent in book for phrase in intent.phrases}
print(*found, f"{len(book)} intents, {len(phrases)} distinct phrases", sep="\n")
raise SystemExit(bool(found))
