// The part of ONNX Runtime's C API that the host uses, declared here because its wheel has no
// headers. The API is a table of function pointers that only grows; tests/test_ort_header.py checks
// every slot, offset and constant against the real header.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ortx::host::ort {

inline constexpr uint32_t kApiVersion = 17;
inline constexpr int kLaterApiVersion = 25;

struct Allocator;
struct CustomOp;
struct Domain;
struct KernelContext;
struct KernelInfo;
struct SessionOptions;
struct ShapeContext;
struct Status;
struct TypeAndShape;
struct Value;

enum ErrorCode : int { kFail = 1 };
enum Characteristic : int { kRequired = 0, kOptional = 1, kVariadic = 2 };
enum MemoryType : int { kDefaultMemory = 0 };

// Slot, name, result and parameters.
// clang-format off
#define ORTX_ORT_API(X) \
  X(0, CreateStatus, Status*, (ErrorCode, const char*)) \
  X(2, GetErrorMessage, const char*, (const Status*)) \
  X(10, CreateSessionOptions, Status*, (SessionOptions**)) \
  X(26, CreateCustomOpDomain, Status*, (const char*, Domain**)) \
  X(27, CustomOpDomain_Add, Status*, (Domain*, const CustomOp*)) \
  X(28, AddCustomOpDomain, Status*, (SessionOptions*, Domain*)) \
  X(51, GetTensorMutableData, Status*, (const Value*, void**)) \
  X(53, GetStringTensorDataLength, Status*, (const Value*, size_t*)) \
  X(54, GetStringTensorContent, Status*, (const Value*, void*, size_t, size_t*, size_t)) \
  X(57, CreateTensorTypeAndShapeInfo, Status*, (TypeAndShape**)) \
  X(58, SetTensorElementType, Status*, (TypeAndShape*, int32_t)) \
  X(59, SetDimensions, Status*, (TypeAndShape*, const int64_t*, size_t)) \
  X(60, GetTensorElementType, Status*, (const TypeAndShape*, int32_t*)) \
  X(61, GetDimensionsCount, Status*, (const TypeAndShape*, size_t*)) \
  X(62, GetDimensions, Status*, (const TypeAndShape*, int64_t*, size_t)) \
  X(63, GetSymbolicDimensions, Status*, (const TypeAndShape*, const char**, size_t)) \
  X(65, GetTensorTypeAndShape, Status*, (const Value*, TypeAndShape**)) \
  X(78, GetAllocatorWithDefaultOptions, Status*, (Allocator**)) \
  X(85, KernelInfoGetAttribute_float, Status*, (const KernelInfo*, const char*, float*)) \
  X(86, KernelInfoGetAttribute_int64, Status*, (const KernelInfo*, const char*, int64_t*)) \
  X(87, KernelInfoGetAttribute_string, Status*, (const KernelInfo*, const char*, char*, size_t*)) \
  X(90, KernelContext_GetInput, Status*, (const KernelContext*, size_t, const Value**)) \
  X(91, KernelContext_GetOutput, Status*, (KernelContext*, size_t, const int64_t*, size_t, Value**)) \
  X(93, ReleaseStatus, void, (Status*)) \
  X(96, ReleaseValue, void, (Value*)) \
  X(99, ReleaseTensorTypeAndShapeInfo, void, (TypeAndShape*)) \
  X(100, ReleaseSessionOptions, void, (SessionOptions*)) \
  X(130, AddSessionConfigEntry, Status*, (SessionOptions*, const char*, const char*)) \
  X(162, KernelInfoGetAttributeArray_float, Status*, (const KernelInfo*, const char*, float*, size_t*)) \
  X(163, KernelInfoGetAttributeArray_int64, Status*, (const KernelInfo*, const char*, int64_t*, size_t*)) \
  X(230, KernelInfo_GetInputCount, Status*, (const KernelInfo*, size_t*)) \
  X(231, KernelInfo_GetOutputCount, Status*, (const KernelInfo*, size_t*)) \
  X(233, KernelInfo_GetOutputName, Status*, (const KernelInfo*, size_t, char*, size_t*)) \
  X(236, KernelInfoGetAttribute_tensor, Status*, (const KernelInfo*, const char*, Allocator*, Value**)) \
  X(237, HasSessionConfigEntry, Status*, (const SessionOptions*, const char*, int*)) \
  X(238, GetSessionConfigEntry, Status*, (const SessionOptions*, const char*, char*, size_t*)) \
  X(252, GetResizedStringTensorElementBuffer, Status*, (Value*, size_t, size_t, char**)) \
  X(267, ShapeInferContext_GetInputCount, Status*, (const ShapeContext*, size_t*)) \
  X(268, ShapeInferContext_GetInputTypeShape, Status*, (const ShapeContext*, size_t, TypeAndShape**)) \
  X(270, ShapeInferContext_SetOutputTypeShape, Status*, (const ShapeContext*, size_t, const TypeAndShape*)) \
  X(271, SetSymbolicDimensions, Status*, (TypeAndShape*, const char**, size_t)) \
  X(274, KernelContext_ParallelFor, Status*, (const KernelContext*, void (*)(void*, size_t), size_t, size_t, void*))

// Faster ways, which only versions from kLaterApiVersion on have.
#define ORTX_ORT_LATER_API(X) \
  X(414, GetTensorElementTypeAndShapeDataReference, Status*, (const Value*, int32_t*, const int64_t**, size_t*))
// clang-format on

using Function = void (*)();

namespace slot {
#define ORTX_SLOT(index, name, Result, Parameters) inline constexpr size_t name = index;
ORTX_ORT_API(ORTX_SLOT)
#undef ORTX_SLOT
}  // namespace slot

// The functions that the host uses, picked out of the table.
struct Api {
  Api(const Function* functions, int version) : table(functions), minor_version(version) {}

  const Function* table;
  int minor_version;
#define ORTX_FUNCTION(index, name, Result, Parameters) \
  Result(*name) Parameters = reinterpret_cast<Result(*) Parameters>(table[index]);
  ORTX_ORT_API(ORTX_FUNCTION)
#undef ORTX_FUNCTION
#define ORTX_FUNCTION_OR_NULL(index, name, Result, Parameters)       \
  Result(*name) Parameters = reinterpret_cast<Result(*) Parameters>( \
      minor_version >= kLaterApiVersion ? table[index] : nullptr);
  ORTX_ORT_LATER_API(ORTX_FUNCTION_OR_NULL)
#undef ORTX_FUNCTION_OR_NULL

  // Throws ONNX Runtime's own message.
  void check(Status* status) const {
    if (status) raise(status);
  }
  bool succeeded(Status* status) const {
    if (status) ReleaseStatus(status);
    return !status;
  }
  [[noreturn]] void raise(Status* status) const;
  Status* error(const char* message) const noexcept;
};

struct ApiBase {
  const Function* (*GetApi)(uint32_t version);
  const char* (*GetVersionString)();
};

struct CustomOp {
  uint32_t version;
  void* (*CreateKernel)(const CustomOp*, const Function*, const KernelInfo*);
  const char* (*GetName)(const CustomOp*);
  const char* (*GetExecutionProviderType)(const CustomOp*);
  int32_t (*GetInputType)(const CustomOp*, size_t);
  size_t (*GetInputTypeCount)(const CustomOp*);
  int32_t (*GetOutputType)(const CustomOp*, size_t);
  size_t (*GetOutputTypeCount)(const CustomOp*);
  void (*KernelCompute)(void*, KernelContext*);
  void (*KernelDestroy)(void*);
  Characteristic (*GetInputCharacteristic)(const CustomOp*, size_t);
  Characteristic (*GetOutputCharacteristic)(const CustomOp*, size_t);
  MemoryType (*GetInputMemoryType)(const CustomOp*, size_t);
  int (*GetVariadicInputMinArity)(const CustomOp*);
  int (*GetVariadicInputHomogeneity)(const CustomOp*);
  int (*GetVariadicOutputMinArity)(const CustomOp*);
  int (*GetVariadicOutputHomogeneity)(const CustomOp*);
  Status* (*CreateKernelV2)(const CustomOp*, const Function*, const KernelInfo*, void**);
  Status* (*KernelComputeV2)(void*, KernelContext*);
  Status* (*InferOutputShapeFn)(const CustomOp*, ShapeContext*);
  int (*GetStartVersion)(const CustomOp*);
  int (*GetEndVersion)(const CustomOp*);
};

}  // namespace ortx::host::ort
