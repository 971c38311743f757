"""The host's own declarations of ONNX Runtime's API, against the real header."""

import re

from building_blocks import ROOT, WARNINGS, run_command

HOST = ROOT / "ortx_core/native/host"

CHECKS = """
#include <onnxruntime_c_api.h>
#include <type_traits>
#include "ort/api.h"
namespace ours = ortx::host::ort;

// How each argument is passed: the two sides' pointer and enum types have different names.
template <typename T> constexpr size_t kind() {
  if constexpr (std::is_void_v<T>) return 1;
  else if constexpr (std::is_pointer_v<T>) return 2;
  else return sizeof(T) + (std::is_floating_point_v<T> ? 10 : 0);
}
template <typename Result, typename... Arguments>
constexpr size_t outline(Result (*)(Arguments...)) {
  size_t sum = kind<Result>();
  ((sum = sum * 32 + kind<Arguments>()), ...);
  return sum;
}
#define SAME(Real, Ours, name) \\
  static_assert(outline(decltype(Real::name){}) == outline(decltype(Ours::name){}), #name);
#define SLOT(index, name, ...) \\
  static_assert(offsetof(OrtApi, name) == index * sizeof(void*), #name); \\
  SAME(OrtApi, ours::Api, name)
#define MEMBER(Struct, name) SAME(Ort##Struct, ours::Struct, name) \\
  static_assert(offsetof(Ort##Struct, name) == offsetof(ours::Struct, name), #name);

ORTX_ORT_API(SLOT) ORTX_ORT_LATER_API(SLOT)
MEMBER(ApiBase, GetApi) MEMBER(ApiBase, GetVersionString)
static_assert(+ours::kFail == ORT_FAIL && +ours::kDefaultMemory == OrtMemTypeDefault);
static_assert(+ours::kRequired == INPUT_OUTPUT_REQUIRED);
static_assert(+ours::kOptional == INPUT_OUTPUT_OPTIONAL);
static_assert(+ours::kVariadic == INPUT_OUTPUT_VARIADIC);
"""


def test_every_slot_and_offset(ort_include, tmp_path):
    custom_op = (HOST / "ort/api.h").read_text().partition("struct CustomOp {")[2]
    members = re.findall(r"\(\*(\w+)\)", custom_op)
    assert len(members) == 21
    source = tmp_path / "checks.cc"
    source.write_text(CHECKS + "".join(f"MEMBER(CustomOp, {name})\n" for name in members))
    includes = "-isystem", ort_include, f"-I{HOST}"
    run_command("c++", "-std=c++17", "-fsyntax-only", *WARNINGS, *includes, source)
