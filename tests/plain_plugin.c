/* A plugin written against the ABI header alone. The macros let tests make faulty ones. */
#include "ortx/abi.h"

#ifndef ABI
#define ABI ORTXP_ABI_VERSION
#endif
#ifndef DTYPE
#define DTYPE ORTXP_FLOAT
#endif
#ifndef OP_COUNT
#define OP_COUNT 1
#endif

static int negate(const ortxp_host* host, ortxp_call* call, void* state) {
  const ortxp_tensor* x = host->input(call, 0);
  void* y;
  (void)state;
  if (host->allocate(call, 0, x->shape, x->rank, &y)) return 1;
  for (size_t i = 0; i < x->count; ++i) ((float*)y)[i] = -((const float*)x->data)[i];
  return 0;
}

static const ortxp_parameter x = {.struct_size = sizeof x, .name = "x", .dtype = DTYPE};
static const ortxp_parameter y = {.struct_size = sizeof y, .name = "y", .dtype = DTYPE};

const ortxp_plugin* ortxp_get_plugin(void) {
  static ortxp_op ops[OP_COUNT];
  static const ortxp_plugin plugin = {sizeof plugin, ABI, "plain", NULL, ops, OP_COUNT};
  for (size_t i = 0; i < OP_COUNT; ++i) {
    ops[i] = (ortxp_op){.struct_size = sizeof(ortxp_op),
                        .domain = "test.plain",
                        .name = "Negate",
                        .compute = negate,
                        .inputs = &x,
                        .input_count = 1,
                        .outputs = &y,
                        .output_count = 1};
  }
  return &plugin;
}
