"""Ways to look around a script: layers, highlights, completion, captions and colours."""
