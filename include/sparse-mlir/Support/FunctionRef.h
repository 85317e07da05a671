#pragma once

#include <type_traits>
#include <utility>

namespace sparse_mlir {

template <class Signature>
class FunctionRef;

/// Borrows a callable for the length of a call, without allocating.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
  template <class Callable>
    requires(!std::is_same_v<Callable, FunctionRef>)
  FunctionRef(const Callable &callable)
      : callable_(&callable), invoke_([](const void *target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable *>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return invoke_(callable_, std::forward<Arguments>(arguments)...);
  }

private:
  const void *callable_;
  Result (*invoke_)(const void *, Arguments...);
};

} // namespace sparse_mlir
