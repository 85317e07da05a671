// Parallel loops, scans and sorts; see Kernels/Common/Core/Loops.h.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "Launch.cuh"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels::cuda {

template <class Body>
__global__ void runEach(int64_t count, const __grid_constant__ Body body) {
  if (int64_t i = threadIndex(); i < count)
    body(i);
}

template <class Body>
__global__ void runEachRun(int64_t count, const __grid_constant__ Body body) {
  if (int64_t i = threadIndex(); i < count)
    body(i, i + 1);
}

template <class Body>
__global__ void runSelected(SelectionView selection, const __grid_constant__ Body body) {
  if (int64_t i = threadIndex(); i < selection.size && selection.contains(i))
    body(selection.rank(i), i);
}

template <class Key, class KeyOf>
__global__ void makeKeys(int64_t count, const __grid_constant__ KeyOf keyOf, Key *keys) {
  if (int64_t i = threadIndex(); i < count)
    keys[i] = keyOf(i);
}

template <class Key, class Take>
__global__ void takeKeys(int64_t count, const __grid_constant__ Take take, const Key *keys) {
  if (int64_t i = threadIndex(); i < count)
    take(i, keys[i]);
}

constexpr int kSearchUnroll = 4;

/// Sets `found` if the predicate holds anywhere. Each thread stops at its own first hit.
template <class Predicate>
__global__ void findAny(int64_t count, const __grid_constant__ Predicate predicate, int *found) {
  int64_t stride = static_cast<int64_t>(gridDim.x) * blockDim.x;
  bool holds = false;
  for (int64_t first = threadIndex(); first < count && !holds; first += kSearchUnroll * stride)
#pragma unroll
    for (int step = 0; step < kSearchUnroll; ++step)
      holds |= predicate(min(first + step * stride, count - 1));
  if (__syncthreads_or(holds) && threadIdx.x == 0)
    *found = 1;
}

/// One warp for each word.
template <class Predicate>
__global__ void fillWords(int64_t count, const __grid_constant__ Predicate predicate,
                          SelectionWord *words, int64_t *ranks) {
  int64_t word = threadIndex() / kWarpSize;
  if (word >= selectionWords(count))
    return;
  int64_t low = word * kWordBits + threadIdx.x % kWarpSize;
  int64_t high = low + kWarpSize;
  bool holdsLow = low < count && predicate(low);
  bool holdsHigh = high < count && predicate(high);
  uint64_t bits = warpBallot(holdsLow);
  bits |= uint64_t{warpBallot(holdsHigh)} << kWarpSize;
  if (threadIdx.x % kWarpSize == 0) {
    words[word].bits = bits;
    ranks[word] = countBits(bits);
  }
}

/// For a kernel that strides: `count` threads, or as many as can run at once.
inline LaunchShape residentThreads(Stream &stream, int64_t count) {
  constexpr int64_t kMostPerMultiprocessor = 2048;
  return threads(std::min(count, kMostPerMultiprocessor * of(stream).multiprocessors()));
}

/// Runs a call of CUB, which is made twice: to learn its `roomBytes` of scratch, and then to work.
template <class Call>
void enqueueWithRoom(Stream &stream, Call call) {
  call(cudaStream_t{});
  call.room = stream.scratch<std::byte>(static_cast<int64_t>(call.roomBytes));
  auto run = [](const void *arguments, cudaStream_t queue) {
    Call copy;
    std::memcpy(&copy, arguments, sizeof(Call));
    copy(queue);
  };
  clearPadding(call);
  of(stream).enqueue(run, std::as_bytes(std::span(&call, 1)));
}

struct Loops {
  template <class Body>
  static void forEach(Stream &stream, int64_t count, const Body &body, int64_t /*work*/ = 1) {
    launch(stream, runEach<Body>, threads(count), count, body);
  }

  template <class Body>
  static void forEachRun(Stream &stream, int64_t count, const Body &body, int64_t /*work*/ = 1) {
    launch(stream, runEachRun<Body>, threads(count), count, body);
  }

  template <class Body>
  static void forEachSelected(Stream &stream, const SelectionView &selection, const Body &body) {
    launch(stream, runSelected<Body>, threads(selection.size), selection, body);
  }

  template <class Predicate>
  static bool any(Stream &stream, int64_t count, const Predicate &predicate) {
    if (count <= 0)
      return false;
    int *found = stream.scratch<int>(1);
    stream.setBytes(found, 0, sizeof(int));
    launch(stream, findAny<Predicate>, residentThreads(stream, ceilDiv(count, kSearchUnroll)),
           count, predicate, found);
    return stream.read(found) != 0;
  }

  template <class Predicate>
  static void select(Stream &stream, int64_t count, SelectionWord *words,
                     const Predicate &predicate) {
    int64_t wordCount = selectionWords(count);
    auto *ranks = stream.scratch<int64_t>(wordCount);
    launch(stream, fillWords<Predicate>, threads(wordCount * kWarpSize), count, predicate, words,
           ranks);
    rankWords(stream, ranks, wordCount, words);
  }

  /// For either index type.
  template <class T>
  static void scan(Stream &stream, T *values, int64_t count);

  template <class Key, class Index, class KeyOf, class Take>
  static void sort(Stream &stream, int64_t count, BitRange bits, const KeyOf &keyOf, Index *order,
                   const Take &take) {
    auto *keys = stream.scratch<Key>(count);
    auto *sorted = stream.scratch<Key>(count);
    launch(stream, makeKeys<Key, KeyOf>, threads(count), count, keyOf, keys);
    sortKeys(stream, keys, count, bits, sorted, order);
    launch(stream, takeKeys<Key, Take>, threads(count), count, take, sorted);
  }

  /// For `uint32_t` keys with `int32_t`, and `uint64_t` keys with either index type.
  template <class Key, class Index>
  static void sortKeys(Stream &stream, const Key *keys, int64_t count, BitRange bits,
                       Key *sortedKeys, Index *order);

  __device__ static void report(Check check, int64_t position, int64_t value) {
    cuda::report(check, position, value);
  }

  __device__ static void setBits(uint64_t &word, uint64_t bits) {
    atomicOr(reinterpret_cast<unsigned long long *>(&word), bits);
  }

  __device__ static void raise(int32_t &word, int32_t value) {
    if (word < value)
      atomicMax(&word, value);
  }

private:
  static void rankWords(Stream &stream, int64_t *counts, int64_t wordCount, SelectionWord *words);
};

} // namespace sparse_mlir::kernels::cuda
