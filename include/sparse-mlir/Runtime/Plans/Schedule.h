// Load balancing: plans that deal rows or groups out to threads. A schedule is built without
// waiting for the device. All are cached for each tile size, and valid until the current op ends.
#pragma once

#include "sparse-mlir/Kernels/Core/CutRows.h"
#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// Over the rows of `pattern`, stored or not.
kernels::ScheduleView scheduleOf(Context &context, const Pattern &pattern, int64_t tileSize);
/// Over the groups of `grouping`, which must have offsets.
kernels::ScheduleView scheduleOf(Context &context, const Grouping &grouping, int64_t tileSize);

/// How much a plan may cost. A `Quick` one takes few launches and never makes the host wait; a
/// `Thorough` one makes each use faster. Both give the same bits.
enum class Effort : uint8_t { Quick, Thorough };

/// Counts a use, and says whether it is the fourth or a later one. A better plan costs about what
/// it would have saved in the first three. A capture cannot wait for one to be made.
bool isUsedOften(Context &context, const PlanKey &key);

/// These refine a schedule of `pattern`'s rows. Each entry gathers `gatheredBytes`.
kernels::PieceList piecesOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule, int64_t gatheredBytes,
                            Effort effort = Effort::Thorough);
kernels::CutRows cutRowsOf(Context &context, const Pattern &pattern,
                           const kernels::ScheduleView &schedule, Effort effort = Effort::Thorough);

} // namespace sparse_mlir::runtime
