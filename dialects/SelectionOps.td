// Choosing, joining and renumbering entries.
include "Base.td"
