#include "sparse-mlir/Driver/Main.h"

int main(int count, char **arguments) {
  return sparse_mlir::driver::compileMain({arguments + 1, arguments + count});
}
