// Merges a selection of operators into one OrtCustomOpDomain for each domain name.
#include <algorithm>
#include <cstdio>

#include "entry_points.h"
#include "ort/custom_op.h"
#include "ort/foreign.h"
#include "ortx/error.h"
#include "platform.h"
#include "registry.h"

namespace ortx::host::ort {
namespace {

constexpr int kOldestMinorVersion = 20;
constexpr char kExternalDomain[] = "ai.onnx.contrib";
constexpr char kSelectionKey[] = "ortx.selection";

int minor_version_of(const ApiBase& base) {
  int minor_version = 1000;  // Stays so for ONNX Runtime 2.
  std::sscanf(base.GetVersionString(), "1.%d", &minor_version);
  return minor_version;
}

// The caches for one copy of ONNX Runtime. Like the other state here, guarded by the registry's
// lock, and never freed: ONNX Runtime keeps pointers to domains and operators.
class Runtime {
 public:
  Runtime(const ApiBase& base, const Function* table)
      : api(table, minor_version_of(base)), base_(base) {}

  void require_supported() const {
    if (api.minor_version >= kOldestMinorVersion) return;
    fail("ONNX Runtime ", base_.GetVersionString(), " is too old; use 1.", kOldestMinorVersion,
         " or later");
  }

  const std::vector<const CustomOp*>& adapt(const Operator& op) {
    std::vector<const CustomOp*>& adapters = adapters_[&op];
    while (adapters.size() < op.overloads.size()) {
      adapters.push_back(make_custom_op(api, op, op.overloads[adapters.size()]));
    }
    return adapters;
  }

  const CustomOps& adopt(const std::string& path) {
    auto found = adopted_.find(path);
    if (found == adopted_.end())
      found = adopted_.emplace(path, adopt_library(api, base_, path)).first;
    return found->second;
  }

  Domain* domain(const std::string& name, const std::vector<const CustomOp*>& members) {
    Domain*& cached = domains_[{name, members}];
    if (cached) return cached;
    Domain* domain;
    api.check(api.CreateCustomOpDomain(name.c_str(), &domain));
    for (const CustomOp* op : members) api.check(api.CustomOpDomain_Add(domain, op));
    return cached = domain;
  }

  const Api api;

 private:
  const ApiBase& base_;
  std::map<const Operator*, std::vector<const CustomOp*>> adapters_;
  std::map<std::string, CustomOps> adopted_;
  std::map<std::pair<std::string, std::vector<const CustomOp*>>, Domain*> domains_;
};

Runtime& runtime_for(const ApiBase& base) {
  static auto& runtimes = *new std::map<const Function*, Runtime>;
  // Every version has the first table, which is enough to report that it is too old.
  const Function* table = base.GetApi(kApiVersion);
  if (!table) table = base.GetApi(1);
  return runtimes.try_emplace(table, base, table).first->second;
}

CustomOps& external_operators() {
  static auto& operators = *new CustomOps;
  return operators;
}

// From the highest rank down; an operator goes to the first rank that has it.
CustomOps merge(Runtime& runtime, const Selection& selection) {
  CustomOps merged;
  for (const auto& [key, op] : selection.own) merged.emplace(key, runtime.adapt(*op));
  merged.insert(external_operators().begin(), external_operators().end());
  for (const auto& [key, op] : selection.from_plugins) merged.emplace(key, runtime.adapt(*op));

  std::map<OperatorKey, std::string> adopted_from;
  for (const std::string& path : selection.foreign_libraries) {
    for (const auto& [key, overloads] : runtime.adopt(path)) {
      if (adopted_from.count(key)) {
        fail("both ", adopted_from[key], " and ", path, " provide ", key.first, "::", key.second,
             "; adopt only one of them");
      }
      if (merged.emplace(key, overloads).second) adopted_from[key] = path;
    }
  }
  return merged;
}

// Throws if the options already have a different selection.
bool is_registered(const Api& api, const SessionOptions* options, const std::string& marker) {
  int has_marker;
  api.check(api.HasSessionConfigEntry(options, kSelectionKey, &has_marker));
  if (!has_marker) return false;
  char found[32];
  size_t size = sizeof found;
  api.check(api.GetSessionConfigEntry(options, kSelectionKey, found, &size));
  if (marker == found) return true;
  fail("these SessionOptions already have another selection of operators; make one ",
       "ortx_core.build() call with all the plugins and libraries, and register only that");
}

void register_manifest(Runtime& runtime, SessionOptions* options, const Manifest& manifest) {
  const Api& api = runtime.api;
  const std::string marker = concat(std::hash<std::string>()(manifest.identity));
  if (is_registered(api, options, marker)) return;

  std::map<std::string, std::vector<const CustomOp*>> domains;
  for (const auto& [key, overloads] : merge(runtime, select_operators(manifest))) {
    std::vector<const CustomOp*>& members = domains[key.first];
    members.insert(members.end(), overloads.begin(), overloads.end());
  }
  for (const auto& [name, members] : domains) {
    api.check(api.AddCustomOpDomain(options, runtime.domain(name, members)));
  }
  api.check(api.AddSessionConfigEntry(options, kSelectionKey, marker.c_str()));
}

void add_external(const CustomOp* op) {
  if (!op || !op->GetName || !op->GetName(op)) fail("the operator is NULL or has no name");
  const OperatorKey key{kExternalDomain, op->GetName(op)};
  std::vector<const CustomOp*> overloads{op};
  validate_foreign(overloads);
  if (const auto found = external_operators().find(key); found != external_operators().end()) {
    std::copy_if(found->second.begin(), found->second.end(), std::back_inserter(overloads),
                 [op](const CustomOp* earlier) { return is_overload_of(earlier, op); });
  }
  external_operators()[key] = overloads;
}

}  // namespace
}  // namespace ortx::host::ort

using namespace ortx::host;

void* ortx_host_register(void* session_options, const void* api_base, const void* anchor) {
  const auto lock = lock_registry();
  ort::Runtime& runtime = ort::runtime_for(*static_cast<const ort::ApiBase*>(api_base));
  ort::Status* status = nullptr;
  ortx::catch_all(
      [&] {
        runtime.require_supported();
        ort::register_manifest(runtime, static_cast<ort::SessionOptions*>(session_options),
                               manifest_of(platform::library_path_of(anchor)));
      },
      [&](const char* why) { status = runtime.api.error(ortx::concat("ortx: ", why).c_str()); });
  return status;
}

int ortx_host_add_external(const void* custom_op) {
  const auto lock = lock_registry();
  return ortx::catch_all(
      [&] { ort::add_external(static_cast<const ort::CustomOp*>(custom_op)); },
      [](const char* why) { std::fprintf(stderr, "ortx: AddExternalCustomOp: %s\n", why); });
}
