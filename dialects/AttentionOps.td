// Attention over the entries of a pattern.
include "Base.td"
