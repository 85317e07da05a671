// Graphs of the points that lie near each other.
include "Plan/Dialect.td"

class Plan_SearchOp<string mnemonic, string form> : Plan_PlanningOp<mnemonic,
    "f.in(0) == 2 && isReal(op.getPoints()) && (!op.getBatch() || rankOf(op.getBatch()) == 1) && " #
    form, "Extents(2, s.of(op.getPoints())[0])"> {
  let results = (outs Positions:$result);
}

def RadiusGraphOp : Plan_SearchOp<"radius_graph", "f.in(1) == 0 && f.share({1}, op.getPoints())"> {
  let summary = "As `sparse.radius_graph`";
  let arguments = (ins Dense:$points, Dense:$radius, Optional<Indices>:$batch, UnitAttr:$loops);
}

def KnnGraphOp : Plan_SearchOp<"knn_graph", "op.getK() >= 0"> {
  let summary = "As `sparse.knn_graph`";
  let arguments = (ins Dense:$points, Optional<Indices>:$batch, IntegerValue:$k, UnitAttr:$loops);
}
