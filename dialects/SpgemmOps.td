// Products of two sparse matrices.
include "Base.td"
