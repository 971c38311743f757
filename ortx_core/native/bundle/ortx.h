/* libortx.so, for programs in C and C++. Pass its path to ONNX Runtime's RegisterCustomOpsLibrary
 * to get the operators of the bundled plugins. */
#ifndef ORTX_H
#define ORTX_H

#ifdef __cplusplus
extern "C" {
#endif

struct OrtApiBase;
struct OrtCustomOp;
struct OrtSessionOptions;
struct OrtStatus;

/* For a program that links the library and registers it without a path. NULL means success. */
struct OrtStatus* RegisterCustomOps(struct OrtSessionOptions* options,
                                    const struct OrtApiBase* api);

/* Adds one of the program's own operators to ai.onnx.contrib at later registrations, where it
 * outranks a plugin's. `op` must outlive every session. An operator with the name of an earlier one
 * replaces it, or overloads it if only their input types differ. Returns 0 on success; otherwise
 * the reason is on standard error. */
int AddExternalCustomOp(const struct OrtCustomOp* op);

#ifdef __cplusplus
}
#endif

#endif /* ORTX_H */
