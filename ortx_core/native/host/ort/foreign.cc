#include "ort/foreign.h"

#include <algorithm>

#include "ortx/error.h"
#include "platform.h"

namespace ortx::host::ort {
namespace {

// The API does not tell its table's length, and a library may call any slot. 1.32 has under 500.
constexpr size_t kMaxSlots = 2048;

struct Collector {
  std::map<const Domain*, std::string> names;
  std::map<const Domain*, std::vector<const CustomOp*>> members;
  std::vector<const Domain*> registered;
};

thread_local Collector* collector = nullptr;

// Libraries keep the table that they were given, so it lasts, and passes calls on to the real one
// whenever no adoption is under way.
struct Proxy {
  const Api* api;
  const ApiBase* base;
  Function table[kMaxSlots];
} proxy;

Status* create_domain(const char* name, Domain** domain) {
  Status* status = proxy.api->CreateCustomOpDomain(name, domain);
  if (collector && !status) collector->names[*domain] = name;
  return status;
}

Status* add_to_domain(Domain* domain, const CustomOp* op) {
  if (collector) collector->members[domain].push_back(op);
  return proxy.api->CustomOpDomain_Add(domain, op);
}

Status* register_domain(SessionOptions* options, Domain* domain) {
  if (!collector) return proxy.api->AddCustomOpDomain(options, domain);
  collector->registered.push_back(domain);
  return nullptr;
}

const ApiBase* proxy_for(const Api& api, const ApiBase& base) {
  static const ApiBase proxy_base = {[](uint32_t version) -> const Function* {
                                       return proxy.base->GetApi(version) ? proxy.table : nullptr;
                                     },
                                     [] { return proxy.base->GetVersionString(); }};
  if (!proxy.api) {
    proxy.api = &api;
    proxy.base = &base;
    const size_t readable = platform::mapped_bytes_from(api.table) / sizeof(Function);
    std::copy_n(api.table, std::min(readable, kMaxSlots), proxy.table);
    proxy.table[slot::CreateCustomOpDomain] = reinterpret_cast<Function>(create_domain);
    proxy.table[slot::CustomOpDomain_Add] = reinterpret_cast<Function>(add_to_domain);
    proxy.table[slot::AddCustomOpDomain] = reinterpret_cast<Function>(register_domain);
  }
  if (proxy.api != &api && &base != &proxy_base) {
    fail("libraries were adopted for another copy of ONNX Runtime; use one copy in a process");
  }
  return &proxy_base;
}

using GetCharacteristic = decltype(CustomOp::GetInputCharacteristic);

std::vector<Characteristic> read_side(const CustomOp* op, size_t count,
                                      decltype(CustomOp::GetInputType) get_dtype,
                                      GetCharacteristic get_characteristic) {
  constexpr int32_t kComplex64 = 14, kComplex128 = 15;
  constexpr uint32_t kFirstVersionWithCharacteristics = 8;
  std::vector<Characteristic> side(count, kRequired);
  for (size_t i = 0; i < count; ++i) {
    const int32_t dtype = get_dtype(op, i);
    if (dtype == kComplex64 || dtype == kComplex128) fail("it has a complex dtype");
    if (op->version >= kFirstVersionWithCharacteristics) side[i] = get_characteristic(op, i);
    if (side[i] == kVariadic && i + 1 < count) fail("a variadic parameter is not its last");
  }
  return side;
}

auto read_arity(const CustomOp* op) {
  return std::pair(
      read_side(op, op->GetInputTypeCount(op), op->GetInputType, op->GetInputCharacteristic),
      read_side(op, op->GetOutputTypeCount(op), op->GetOutputType, op->GetOutputCharacteristic));
}

}  // namespace

bool is_overload_of(const CustomOp* a, const CustomOp* b) {
  if (read_arity(a) != read_arity(b)) return false;
  for (size_t i = 0; i < a->GetInputTypeCount(a); ++i) {
    if (a->GetInputType(a, i) != b->GetInputType(b, i)) return true;
  }
  return false;
}

void validate_foreign(const std::vector<const CustomOp*>& overloads) {
  for (const CustomOp* op : overloads) {
    try {
      if (read_arity(op) != read_arity(overloads[0])) {
        fail("its overloads differ in their number of inputs or outputs");
      }
    } catch (const Error& error) {
      fail(op->GetName(op), ": ", error.what(), ", which ONNX Runtime does not allow");
    }
  }
}

CustomOps adopt_library(const Api& api, const ApiBase& base, const std::string& path) {
  const auto register_custom_ops = reinterpret_cast<Status* (*)(SessionOptions*, const ApiBase*)>(
      platform::find_symbol(platform::open_library(path), "RegisterCustomOps"));
  if (!register_custom_ops) {
    fail(path, " does not export RegisterCustomOps; pass a custom-op library");
  }
  const ApiBase* proxy_base = proxy_for(api, base);
  // Whatever else the library does to the options must not reach the user's.
  SessionOptions* scratch;
  api.check(api.CreateSessionOptions(&scratch));
  Collector collected;
  Collector* const outer = std::exchange(collector, &collected);
  Status* status = register_custom_ops(scratch, proxy_base);
  collector = outer;
  api.ReleaseSessionOptions(scratch);
  api.check(status);

  CustomOps operators;
  for (const Domain* domain : collected.registered) {
    for (const CustomOp* op : collected.members[domain]) {
      operators[{collected.names[domain], op->GetName(op)}].push_back(op);
    }
  }
  if (operators.empty()) {
    fail(path,
         " gave no operators; adopt it before anything in this process registers it directly");
  }
  for (const auto& [key, overloads] : operators) validate_foreign(overloads);
  return operators;
}

}  // namespace ortx::host::ort
