// Linear systems.
include "Base.td"
