// Edges are fused after differentiation, so no op of the family has a rule.
#include "Term.h"

namespace sparse_mlir::compiler {

SPARSE_GRADIENT_RULES(EdgesOps)

} // namespace sparse_mlir::compiler
