"""For each kind of fault, the edits that may remove it, the least intrusive first."""
