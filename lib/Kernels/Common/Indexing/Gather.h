#pragma once

#include "Kernels/Common/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"

namespace sparse_mlir::kernels {

template <class Loops>
struct CommonGatherKernels : GatherKernels {
  void findPlaces(Stream &stream, const PatternView &pattern, const Shape &shape,
                  const Shape &target, Array to) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns), places(to);
    PerAxis sizes(shape), strides(broadcastStrides(target, shape));
    int64_t rank = shape.rank();
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t entry) {
      int64_t place = columns[entry] * strides[rank - 1];
      visitRow(rows[entry], sizes, rank,
               [&](int64_t axis, int64_t coordinate) { place += coordinate * strides[axis]; });
      places.set(entry, place);
    });
  }

  void findGroups(Stream &stream, const GroupingView &grouping, Array to) const override {
    IndexArray offsets(grouping.offsets), order(grouping.order), groups(to);
    int64_t groupCount = grouping.groupCount;
    Loops::forEachRun(stream, grouping.memberCount, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      auto endOf = [&](int64_t group) { return offsets ? offsets[group + 1] : group + 1; };
      auto endsBefore = [&](int64_t group) { return endOf(group) <= begin; };
      int64_t group = offsets ? partitionPoint(0, groupCount, endsBefore) : begin;
      for (int64_t member = begin; member < end; ++member) {
        while (endOf(group) <= member)
          ++group;
        groups.set(order ? order[member] : member, group);
      }
    });
  }

  void countMembers(Stream &stream, const GroupingView &grouping, Array to) const override {
    IndexArray offsets(grouping.offsets), counts(to);
    Loops::forEach(stream, grouping.groupCount, [=] SPARSE_DEVICE(int64_t group) {
      counts.set(group, offsets ? offsets[group + 1] - offsets[group] : 1);
    });
  }

  void findRuns(Stream &stream, Array sortedKeys, int64_t count, Array to) const override {
    IndexArray keys(sortedKeys), offsets(to);
    Loops::forEachRun(stream, count + 1, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      int64_t nextRun = 0;
      for (int64_t position = begin; position < end; ++position) {
        if (nextRun < position) {
          int64_t previous = keys[position - 1];
          auto repeats = [&](int64_t other) { return other < count && keys[other] == previous; };
          nextRun = repeats(position) ? partitionPoint(position, count, repeats) : position;
        }
        offsets.set(position, nextRun);
      }
    });
  }

  void nameRuns(Stream &stream, Array sortedKeys, int64_t count, Array to) const override {
    IndexArray keys(sortedKeys), names(to);
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t i) {
      names.set(i, i > 0 && keys[i - 1] == keys[i] ? -1 : keys[i]);
    });
  }
};

} // namespace sparse_mlir::kernels
