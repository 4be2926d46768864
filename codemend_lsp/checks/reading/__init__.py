"""A script as the checks read it.

`tracing/` makes its best guess, as a request must be answered somehow. An unasked finding must be
true, so this reading states only what is certain and forgets whatever other code may have changed.
"""
