// libortx.so: the library that users register. ONNX Runtime tells RegisterCustomOps nothing about
// which path it opened, so each selection of plugins gets its own copy, beside its manifest.
#include "entry_points.h"

static const char anchor = 0;

extern "C" void* RegisterCustomOps(void* session_options, const void* api_base) {
  return ortx_host_register(session_options, api_base, &anchor);
}

extern "C" int AddExternalCustomOp(const void* custom_op) {
  return ortx_host_add_external(custom_op);
}
