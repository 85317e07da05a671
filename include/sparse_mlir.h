// The C interface of libsparse-runtime, which runs graphs that sparse-compile has compiled.
//
// A function that fails returns NULL or -1, and leaves its message for `sparse_last_error`. Given
// the NULL of such a failure, another function fails too and keeps that message, so one check after
// several calls is enough.
#ifndef SPARSE_MLIR_H
#define SPARSE_MLIR_H

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// A device and its threads or its stream. One thread may use it at a time.
typedef struct sparse_context sparse_context;
/// A dense or sparse value or a pattern, on a device. It never changes.
typedef struct sparse_value sparse_value;
/// A compiled graph. Its library must stay loaded while a context that has called it lives.
typedef struct sparse_module sparse_module;

typedef enum sparse_dtype {
  SPARSE_F16,
  SPARSE_BF16,
  SPARSE_F32,
  SPARSE_F64,
  SPARSE_I1, ///< A byte that is 0 or 1.
  SPARSE_I8,
  SPARSE_UI8,
  SPARSE_I16,
  SPARSE_I32,
  SPARSE_I64,
  SPARSE_COMPLEX_F32,
  SPARSE_COMPLEX_F64
} sparse_dtype;

typedef enum sparse_layout { SPARSE_DENSE, SPARSE_COO, SPARSE_CSR } sparse_layout;

enum { SPARSE_MAX_RANK = 12 };

/// A value as contiguous, row-major arrays in the host's memory. Leave unused fields 0.
typedef struct sparse_view {
  sparse_layout layout;
  sparse_dtype dtype;
  int32_t rank;
  /// Dense dimensions included.
  int64_t shape[SPARSE_MAX_RANK];
  /// Dense: of `shape`. Sparse: `[nnz, dense dimensions...]`.
  const void *values;

  /// The trailing dimensions of a hybrid.
  int32_t dense_dims;
  /// Whether there are only positions, and no `values`.
  int32_t is_pattern;
  int64_t nnz;
  /// `SPARSE_I32` or `SPARSE_I64`, for the three arrays below.
  sparse_dtype index_dtype;
  /// COO: `[sparse rank, nnz]`.
  const void *coords;
  /// CSR: `[rows + 1]`, running through all rows of a batch, and `[nnz]`.
  const void *offsets;
  const void *columns;
} sparse_view;

/// Of the last failure on this thread.
const char *sparse_last_error(void);

/// `device` is "cpu", "cuda" or "cuda:N". With 0 `threads`, the CPU uses every core.
sparse_context *sparse_context_create(const char *device, int32_t threads);
/// Values outlive their context. NULL is ignored.
void sparse_context_destroy(sparse_context *context);

/// Entries may be in any order and repeat. Indices are checked and copied. On the CPU `values` may
/// be borrowed: it is never written, and must last, unchanged, until the value is released.
sparse_value *sparse_value_create(sparse_context *context, const sparse_view *view);
/// The pattern of `like`, whose plans are kept, with other values in row-major order. If `like` was
/// made from unsorted or repeated entries, it fails until `sparse_value_view` has shown that order.
sparse_value *sparse_value_with_values(sparse_context *context, const sparse_value *like,
                                       const void *values);
/// Describes a value in canonical form. The arrays last until it is released.
int sparse_value_view(sparse_context *context, sparse_value *value, sparse_view *view);
/// NULL is ignored.
void sparse_value_release(sparse_value *value);

/// Calls a public function, and waits for it. The caller keeps its arguments and owns the results,
/// which share no memory with the caller's. After a failure they are NULL.
int sparse_call(sparse_context *context, const sparse_module *module, const char *function,
                sparse_value *const *arguments, int32_t argument_count, sparse_value **results,
                int32_t result_count);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif
