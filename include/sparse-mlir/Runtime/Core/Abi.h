// Where compiled code meets the runtime. `run` is the state of one call of a graph, and `site`
// numbers a `Site` of its program.
//
// Each op is imported as `void sparse_rt_NAME(Run *run, int32_t site, Object **slots)`. The
// slots hold its operands, followed by room for its results, which the caller then owns. After a
// failure every op gives null results and every loop ends, so that compiled code runs to its end
// and releases what it holds; nothing is thrown through it.
#pragma once

#include <cstdint>

namespace sparse_mlir::runtime {

class Object;
class Run;

/// Changes whenever a module lowered by an earlier version could no longer run as it is.
constexpr int64_t kAbiVersion = 2;

/// A public function: it takes over the arguments in `slots`, and puts its results after them.
using EntryPoint = void (*)(Run *run, Object **slots);

extern "C" {
void sparse_rt_retain(Object *object);
void sparse_rt_release(Object *object);
/// A tensor of the site's result type, from its elements.
Object *sparse_rt_box(Run *run, int32_t site, const void *elements);
/// Copies out the element at `position`, one index for each dimension, unless the run has failed.
void sparse_rt_unbox(Run *run, int32_t site, Object *tensor, const int64_t *position,
                     void *element);
/// Fails the run with the site's `message` unless `holds`.
void sparse_rt_require(Run *run, int32_t site, int32_t holds);
/// Whether a loop may start another iteration.
int32_t sparse_rt_proceed(Run *run);
/// Whether a function may be called; `sparse_rt_leave` follows if it was.
int32_t sparse_rt_enter(Run *run, int32_t site);
void sparse_rt_leave(Run *run);
/// Whether a `LoopCache` is filled, and a new reference to one of its values.
int32_t sparse_rt_cache_has(Object *cache);
Object *sparse_rt_cache_get(Object *cache, int32_t index);
}

} // namespace sparse_mlir::runtime
