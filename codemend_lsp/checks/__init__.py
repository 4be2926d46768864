"""What is wrong with a plot: mistakes read from the code, and faults seen in the picture."""
