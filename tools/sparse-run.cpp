#include "sparse-mlir/Driver/Main.h"

int main(int count, char **arguments) {
  return sparse_mlir::driver::runMain({arguments + 1, arguments + count});
}
