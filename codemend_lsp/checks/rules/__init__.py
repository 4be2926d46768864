"""The checks that read the code, one function each, in a file for each sort of mistake."""
