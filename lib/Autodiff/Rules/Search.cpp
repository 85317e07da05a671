// A pattern has no cotangent, so no op of the family has a rule.
#include "Term.h"

namespace sparse_mlir::compiler {

SPARSE_GRADIENT_RULES(SearchOps)

} // namespace sparse_mlir::compiler
