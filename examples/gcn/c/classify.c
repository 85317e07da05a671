// Prints the class that the trained network gives each node: classify model.bin NODE...
#include "gcn.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { kMatrices = 4 }; // adjacency, features, w1, w2

static void *read_array(FILE *file, int64_t count, size_t size) {
  void *array = calloc(count + 1, size);
  if (!array || fread(array, size, count, file) != (size_t)count) {
    fprintf(stderr, "the model is cut short, or was not written by export.py\n");
    exit(1);
  }
  return array;
}

// See export.py for the format.
static sparse_view read_matrix(FILE *file, sparse_layout layout) {
  int64_t *sizes = read_array(file, 3, sizeof(int64_t));
  sparse_view view = {
      .layout = layout, .dtype = SPARSE_F32, .rank = 2, .shape = {sizes[0], sizes[1]}};
  view.values = read_array(file, sizes[2], sizeof(float));
  if (layout == SPARSE_CSR) {
    view.nnz = sizes[2];
    view.index_dtype = SPARSE_I32;
    view.offsets = read_array(file, sizes[0] + 1, sizeof(int32_t));
    view.columns = read_array(file, sizes[2], sizeof(int32_t));
  }
  free(sizes);
  return view;
}

int main(int argc, char **argv) {
  FILE *file = argc > 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fprintf(stderr, "usage: classify model.bin NODE...\n");
    return 1;
  }
  sparse_context *context = sparse_context_create("cpu", 0);
  sparse_view views[kMatrices + 1];
  sparse_value *inputs[kMatrices + 1];
  for (int i = 0; i < kMatrices; ++i)
    views[i] = read_matrix(file, i < 2 ? SPARSE_CSR : SPARSE_DENSE);
  fclose(file);
  int64_t *nodes = calloc(argc, sizeof(int64_t));
  for (int i = 2; i < argc; ++i)
    nodes[i - 2] = strtoll(argv[i], NULL, 10);
  views[kMatrices] =
      (sparse_view){.dtype = SPARSE_I64, .rank = 1, .shape = {argc - 2}, .values = nodes};
  for (int i = 0; i <= kMatrices; ++i)
    inputs[i] = sparse_value_create(context, &views[i]);

  sparse_value *classes = NULL;
  sparse_view result = {0};
  gcn_predict(context, inputs[0], inputs[1], inputs[2], inputs[3], inputs[4], &classes);
  int status = sparse_value_view(context, classes, &result);
  if (status != 0)
    fprintf(stderr, "%s\n", sparse_last_error());
  for (int64_t i = 0; i < result.shape[0]; ++i)
    printf("%" PRId64 "\n", ((const int64_t *)result.values)[i]);

  sparse_value_release(classes);
  for (int i = 0; i <= kMatrices; ++i) {
    sparse_value_release(inputs[i]);
    free((void *)views[i].values);
    free((void *)views[i].offsets);
    free((void *)views[i].columns);
  }
  sparse_context_destroy(context);
  return status == 0 ? 0 : 1;
}
