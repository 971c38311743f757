// Calls any operator of the plugins in $ORTX_FUZZ_PLUGINS, through the plugin ABI.
#include <sys/prctl.h>
#include <sys/time.h>

#include <csignal>
#include <unordered_map>

#include "fake_host.h"
#include "plugin_loader.h"

namespace fuzz {
namespace {

using ortx::host::Overload;
using Fields = std::unordered_map<std::string_view, Field>;

// Of processor time: libFuzzer's own limit is on the clock, which a busy machine would trip.
constexpr time_t kSecondsAllowed = 10;

std::unordered_map<std::string_view, const ortx::host::Operator*> operators;

// Tables by id are dense, so an id in the millions is valid, but takes as long as 1,000 runs.
bool has_slow_id(std::string_view text) {
  constexpr std::string_view kDigits = ".0123456789";
  for (size_t at = 0; (at = text.find_first_of(kDigits, at)) != text.npos;) {
    const auto id = number<uint64_t>(text.substr(at));
    if (id > 70'000 && id < 1 << 24) return true;
    at = text.find_first_not_of(kDigits, at);
  }
  return false;
}

Tensors read_attributes(const Overload& overload, const Fields& fields) {
  Tensors tensors;
  for (const ortx::host::Attribute& declared : overload.attributes) {
    const int32_t dtypes[] = {0, ORTXP_FLOAT, ORTXP_INT64, ORTXP_STRING, declared.dtype,
                              0, ORTXP_FLOAT, ORTXP_INT64};
    auto& tensor = tensors.emplace_back();
    if (const auto found = fields.find(declared.name); found != fields.end()) {
      if (declared.kind == ORTXP_ATTRIBUTE_STRING && has_slow_id(found->second.value)) throw Skip{};
      tensor.emplace(found->second, dtypes[declared.kind], declared.kind < ORTXP_ATTRIBUTE_TENSOR);
      if (declared.kind > ORTXP_ATTRIBUTE_TENSOR && tensor->raw.rank != 1) throw Skip{};
    } else if (!(declared.flags & ORTXP_OPTIONAL)) {
      throw Skip{};
    }
  }
  return tensors;
}

Tensors read_inputs(const Overload& overload, const Fields& fields) {
  Tensors tensors;
  for (const ortx::host::Parameter& declared : overload.inputs) {
    if (declared.opaque) throw Skip{};
    auto& tensor = tensors.emplace_back();
    if (const auto found = fields.find(declared.name); found != fields.end()) {
      const int32_t dtype = declared.dtype == ORTXP_ANY ? ORTXP_INT64 : declared.dtype;
      tensor.emplace(found->second, dtype, declared.is_scalar());
    } else if (!declared.is_optional()) {
      throw Skip{};
    }
  }
  return tensors;
}

uint64_t setting(const Fields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found == fields.end() ? 0 : number<uint64_t>(found->second.value);
}

bool samples_at_random(const Fields& fields) {
  return fields.count("nbest_size") && number<int64_t>(fields.at("nbest_size").value) != 0;
}

// Two runs must agree, which shows outputs left unwritten and caches that change a result.
void run_twice(const Overload& overload, const Fields& fields) {
  const Tensors attributes = read_attributes(overload, fields);
  const Tensors inputs = read_inputs(overload, fields);
  ortxp_call first{overload, attributes, inputs, setting(fields, "omit"), false};
  ortxp_call second{overload, attributes, inputs, first.omitted_outputs, true};

  void* state = overload.data;
  if (overload.create) {
    const Tensors short_lived = read_attributes(overload, fields), none;
    ortxp_call creation{overload, short_lived, none, 0, false};
    if (overload.create(&kHost, &creation, overload.data, &state)) return;
  }
  if (!overload.compute(&kHost, &first, state)) {
    if (overload.compute(&kHost, &second, state)) finding("only the second run fails");
    for (size_t i = 0; i < first.results.size(); ++i) {
      if (!first.wants(i)) continue;
      if (!first.results[i].shape) finding("an output was not allocated");
      if (!(first.results[i] == second.results[i]) && !samples_at_random(fields)) {
        finding("two runs differ in the output " + overload.outputs[i].name);
      }
    }
  }
  if (overload.destroy) overload.destroy(state);
}

void run(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, kFieldStart);
  const auto found = operators.find(parts[0]);
  if (found == operators.end()) return;
  Fields fields;
  for (const Field field : std::vector<Field>(parts.begin(), parts.end())) {
    fields.emplace(field.name, field);
  }
  const std::vector<Overload>& overloads = found->second->overloads;
  try {
    run_twice(overloads[setting(fields, "overload") % overloads.size()], fields);
  } catch (const Skip&) {
  }
}

}  // namespace
}  // namespace fuzz

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* paths = std::getenv("ORTX_FUZZ_PLUGINS");
  for (const std::string_view path : fuzz::split(paths ? paths : "", ":")) {
    // Never freed, like the operators that it points to.
    static auto& libraries = *new std::vector<ortx::host::PluginLibrary>;
    libraries.push_back(ortx::host::read_plugin_library(std::string(path)));
    for (const auto* op : libraries.back().operators) fuzz::operators[op->name] = op;
  }
  // Clearing the huge pages of a new tokenizer's cache would take most of each run.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  std::signal(SIGPROF, [](int) { fuzz::finding("the input takes too long"); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const itimerval limit = {{}, {fuzz::kSecondsAllowed, 0}}, off = {};
  setitimer(ITIMER_PROF, &limit, nullptr);
  fuzz::run({reinterpret_cast<const char*>(data), size});
  setitimer(ITIMER_PROF, &off, nullptr);
  return 0;
}
