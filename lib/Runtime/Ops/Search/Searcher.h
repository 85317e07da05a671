#pragma once

#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Kernels/Search/Search.h"

namespace sparse_mlir::runtime {

/// One search for neighbours. It groups the points by cloud, chooses between a tree and a filter,
/// and holds the memory of both.
class Searcher {
public:
  /// `batch` may be null, and `k` is 0 in a search by radius.
  Searcher(Context &context, const Tensor &points, const Tensor *batch, int64_t k, bool loops);

  Ref<Pattern> findNearest();
  Ref<Pattern> findWithin(const Tensor &radius);

private:
  void groupClouds(const Tensor &batch);
  /// May build the tree, to try it.
  bool prefersFilter();
  const kernels::SearchTree &tree();
  void allocateTree(bool hasLevels);
  template <class T>
  T *allocateInTree(int64_t count);
  void fillTree();
  kernels::PatternView allocateGraph(int64_t nnz);

  Context &context_;
  const kernels::CloudKernels &cloudKernels_;
  kernels::Clouds clouds_ = {};
  kernels::CloudCensus census_ = {};
  kernels::SearchQuery query_ = {};
  std::optional<kernels::SearchTree> tree_;
  Ref<Tensor> order_, ranges_;
  std::vector<Ref<Tensor>> treeArrays_;
  PatternArrays graph_;
};

} // namespace sparse_mlir::runtime
