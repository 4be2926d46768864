"""The facade: all that the server, the command line and the magic know of CodeMend.

Plain data goes in and comes out. Each module is one job, and places in a text are lines and
columns; scripts, offsets and changes stay on this side.
"""
