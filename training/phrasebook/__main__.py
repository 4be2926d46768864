"""Checks the phrasebook against the catalogue and prints its size."""

from training.phrasebook.checking import faults
from training.phrasebook.reading import intents
from training.phrasebook.whole import whole_requests

book, requests = intents(), whole_requests()
found = list(faults(book, requests))
phrases = {phrase.text.lower() for intent in book for phrase in intent.phrases}
sizes = f"{len(book)} intents, {len(phrases)} distinct phrases, {len(requests)} whole requests"
print(*found, sizes, sep="\n")
raise SystemExit(bool(found))
