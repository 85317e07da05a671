// LLVM's archives call `arc4random` if their builder had it, as glibc does from 2.36. With one of
// its own, which it does not export, the library also loads with 2.35, as on Ubuntu 22.04.
#include <cstdint>
#include <random>

// NOLINTNEXTLINE(bugprone-exception-escape): glibc's also ends the process if there is no entropy.
extern "C" uint32_t arc4random() noexcept { return std::random_device()(); }
