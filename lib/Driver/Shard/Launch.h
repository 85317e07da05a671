// Runs that a launcher such as `mpirun` or `srun` has started several at a time.
#pragma once

#include "Driver/Options.h"
#include "Driver/Tool.h"

namespace sparse_mlir::driver {

/// Makes this process one rank of a job if the function has sharded arguments, and else lets it run
/// alone. Fails unless all ranks of a job have the same graph and inputs. Returns the options for
/// this process: those on one machine share its cores and GPUs, and only rank 0 of a job writes.
Options configureRank(Options options, const GraphFile &graph);

} // namespace sparse_mlir::driver
