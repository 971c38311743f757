/* The ortx plugin ABI: all that passes between the host and a plugin.
 *
 * A plugin exports ortxp_get_plugin and links nothing of the host. Structs that start with
 * `struct_size` only ever grow at their end, and the host steps through arrays of them by that
 * size; the other structs never change. Functions that return int give 0 on success. No exception
 * or longjmp may cross a function declared here.
 */
#ifndef ORTX_ABI_H
#define ORTX_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises whenever anything is added. A host loads plugins of its own version and all earlier. */
#define ORTXP_ABI_VERSION 1

#ifdef _WIN32
#define ORTXP_EXPORT __declspec(dllexport)
#else
#define ORTXP_EXPORT __attribute__((visibility("default")))
#endif

/* Element types, numbered as in ONNX's TensorProto. */
enum {
  ORTXP_ANY = 0, /* Inputs and tensor attributes only. */
  ORTXP_FLOAT = 1,
  ORTXP_UINT8 = 2,
  ORTXP_INT8 = 3,
  ORTXP_UINT16 = 4,
  ORTXP_INT16 = 5,
  ORTXP_INT32 = 6,
  ORTXP_INT64 = 7,
  ORTXP_STRING = 8,
  ORTXP_BOOL = 9,
  ORTXP_FLOAT16 = 10,
  ORTXP_DOUBLE = 11,
  ORTXP_UINT32 = 12,
  ORTXP_UINT64 = 13,
  ORTXP_BFLOAT16 = 16,
  ORTXP_FLOAT8E4M3FN = 17,
  ORTXP_FLOAT8E4M3FNUZ = 18,
  ORTXP_FLOAT8E5M2 = 19,
  ORTXP_FLOAT8E5M2FNUZ = 20
};

/* Readable bytes after the last string of an input, so that vector loops need no scalar tail. */
#define ORTXP_STRING_PADDING 64

/* A read-only, row-major view. Owned by the host; valid until create or compute returns. */
typedef struct ortxp_tensor {
  int32_t dtype;
  size_t rank;
  const int64_t* shape;
  size_t count;
  const void* data;                  /* For strings: all their bytes, back to back. */
  const size_t* offsets;             /* For strings: count + 1 positions in data. */
  const struct ortxp_tensor* fields; /* For an opaque value: its fields, in declared order. */
} ortxp_tensor;

/* ---- The schema. Owned by the plugin; the host copies it while loading. ---- */

typedef struct ortxp_field {
  const char* name;
  int32_t dtype;
} ortxp_field;

/* A named record of tensors, which travels through the graph as a tagged uint8 tensor. */
typedef struct ortxp_opaque_type {
  size_t struct_size;
  const char* domain;
  const char* name;
  const ortxp_field* fields;
  size_t field_count;
} ortxp_opaque_type;

/* An output's shape is its terms, one after another. Axes count as in Python. */
enum {
  ORTXP_DIM_UNKNOWN = 0,  /* One dimension of unknown size. */
  ORTXP_DIM_CONSTANT = 1, /* One dimension of size a. */
  ORTXP_DIM_AXIS = 2,     /* shape(input)[a] + b */
  ORTXP_DIM_SLICE = 3,    /* shape(input)[a:b] */
  ORTXP_DIM_BROADCAST = 4 /* shape(input) broadcast with the shape of input number a */
};

typedef struct ortxp_shape_term {
  int32_t kind;
  int32_t input;
  int64_t a;
  int64_t b;
} ortxp_shape_term;

enum {
  ORTXP_OPTIONAL = 1,
  ORTXP_VARIADIC = 2, /* Only on the last input or output. */
  ORTXP_SCALAR = 4    /* The host refuses an input whose shape is not [] or [1]. */
};

typedef struct ortxp_parameter {
  size_t struct_size;
  const char* name;
  int32_t dtype; /* ORTXP_UINT8 for an opaque value. */
  uint32_t flags;
  const ortxp_opaque_type* opaque; /* NULL for a tensor. */
  const ortxp_shape_term* shape;   /* Outputs only; no terms means no rule. */
  size_t shape_term_count;
} ortxp_parameter;

/* Every attribute arrives as a tensor: of rank 0 for the first three kinds, 1 for the lists. */
enum {
  ORTXP_ATTRIBUTE_FLOAT = 1,
  ORTXP_ATTRIBUTE_INT = 2,
  ORTXP_ATTRIBUTE_STRING = 3,
  ORTXP_ATTRIBUTE_TENSOR = 4,
  ORTXP_ATTRIBUTE_FLOATS = 6,
  ORTXP_ATTRIBUTE_INTS = 7
};

typedef struct ortxp_attribute {
  size_t struct_size;
  const char* name;
  int32_t kind;
  uint32_t flags; /* ORTXP_OPTIONAL, or 0 for a required attribute. */
  int32_t dtype;  /* For ORTXP_ATTRIBUTE_TENSOR. */
} ortxp_attribute;

/* ---- Running ---- */

/* One invocation of create or compute. Owned by the host; valid until that function returns. */
typedef struct ortxp_call ortxp_call;

/* A host function that fails has already recorded why: just return non-zero. */
typedef struct ortxp_host {
  size_t struct_size;
  /* Records the error, which is copied; the host adds the operator's name. Returns non-zero. */
  int (*fail)(ortxp_call* call, const char* message);
  /* NULL if absent. An operator that has `create` sees its attributes only there. */
  const ortxp_tensor* (*attribute)(ortxp_call* call, size_t index);

  /* The rest is for compute only. */
  size_t (*input_count)(ortxp_call* call);
  const ortxp_tensor* (*input)(ortxp_call* call, size_t index); /* NULL if omitted. */
  size_t (*output_count)(ortxp_call* call);
  int (*output_wanted)(ortxp_call* call, size_t index);
  /* Once for each wanted output. The memory is not zeroed; for strings *data is NULL. An output
   * that is not wanted may be written too, and is thrown away. */
  int (*allocate)(ortxp_call* call, size_t index, const int64_t* shape, size_t rank, void** data);
  /* Copies one element of an allocated output. Tasks may set different elements at once. */
  int (*set_string)(ortxp_call* call, size_t index, size_t element, const char* data, size_t size);
  /* Allocates an opaque output and copies the fields into it. */
  int (*set_opaque)(ortxp_call* call, size_t index, const ortxp_tensor* fields);
  /* Runs task(data, 0) ... task(data, count - 1) on ONNX Runtime's pool, and waits for them. */
  void (*parallel_for)(ortxp_call* call, void (*task)(void* data, size_t index), size_t count,
                       void* data);
  /* The limit that allocate applies. It can't see how long strings will be: a kernel whose strings
   * can grow without bound checks their total against this. */
  uint64_t (*max_output_bytes)(ortxp_call* call);
} ortxp_host;

/* One overload of an operator. Overloads share a name and differ in the dtype of some input. */
typedef struct ortxp_op {
  size_t struct_size;
  const char* domain;
  const char* name;
  /* Called concurrently. `state` is what create made, or `data` if there is no create. */
  int (*compute)(const ortxp_host* host, ortxp_call* call, void* state);
  /* Once for each node. Either may be NULL. */
  int (*create)(const ortxp_host* host, ortxp_call* call, void* data, void** state);
  void (*destroy)(void* state);
  void* data; /* Owned by the plugin; valid until exit. */
  const ortxp_parameter* inputs;
  size_t input_count;
  const ortxp_parameter* outputs;
  size_t output_count;
  const ortxp_attribute* attributes;
  size_t attribute_count;
} ortxp_op;

typedef struct ortxp_plugin {
  size_t struct_size;
  uint32_t abi_version; /* ORTXP_ABI_VERSION */
  const char* name;
  const char* fingerprint; /* Of the Python declaration; NULL in a table written by hand. */
  const ortxp_op* ops;
  size_t op_count;
} ortxp_plugin;

ORTXP_EXPORT const ortxp_plugin* ortxp_get_plugin(void);

#ifdef __cplusplus
}
#endif

#endif /* ORTX_ABI_H */
