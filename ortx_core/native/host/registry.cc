#include "registry.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <new>

#include "ortx/error.h"
#include "platform.h"

namespace ortx::host {
namespace {

constexpr size_t kMaxManifestBytes = 1 << 20;

struct Registry {
  std::recursive_mutex mutex;
  std::map<std::string, PluginLibrary> plugins;
  std::map<std::string, Operators> published;
  std::map<OperatorKey, const Operator*> own;
  std::map<std::string, std::string> manifests;
};

Registry& registry() {
  // Never destroyed: an InferenceSession may outlive this library's static objects.
  static Registry* const instance = [] {
    // A child must not inherit the mutex from a thread that it doesn't have.
    platform::around_fork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); },
                          [] { new (&registry().mutex) std::recursive_mutex; });
    return new Registry;
  }();
  return *instance;
}

std::string read_manifest(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) fail(error.message());
  if (size > kMaxManifestBytes) fail("it is over ", kMaxManifestBytes, " bytes long");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("it can't be opened");
  return {std::istreambuf_iterator<char>(file), {}};
}

const Operators& published(const std::string& key) {
  const auto found = registry().published.find(key);
  if (found == registry().published.end()) {
    fail("this library needs the Python operators '", key.substr(0, key.find_first_of("+#")),
         "', which exist only in the process that built it; call ortx_core.build() in this one, "
         "use ortx_core.SessionSpec, or leave them out of build()");
  }
  return found->second;
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_registry() {
  return std::unique_lock(registry().mutex);
}

const PluginLibrary& load_plugin(const std::string& path) {
  const auto lock = lock_registry();
  auto& plugins = registry().plugins;
  auto found = plugins.find(path);
  if (found == plugins.end()) found = plugins.emplace(path, read_plugin_library(path)).first;
  return found->second;
}

void define_operator(const Operator* op) {
  const auto lock = lock_registry();
  registry().own[{op->domain, op->name}] = op;
}

void publish_operators(const std::string& key, Operators operators) {
  const auto lock = lock_registry();
  registry().published[key] = std::move(operators);
}

bool is_published(const std::string& key) {
  const auto lock = lock_registry();
  return registry().published.count(key) != 0;
}

void remember_manifest(const std::string& stub_path, const std::string& text) {
  const auto lock = lock_registry();
  registry().manifests[stub_path] = text;
}

Manifest manifest_of(const std::string& stub_path) {
  const auto lock = lock_registry();
  const auto folder = std::filesystem::absolute(stub_path).parent_path();
  const auto remembered = registry().manifests.find(stub_path);
  if (remembered != registry().manifests.end()) return parse_manifest(remembered->second, folder);
  try {
    return parse_manifest(read_manifest(folder / kManifestName), folder);
  } catch (const Error& error) {
    fail("can't use ", (folder / kManifestName).string(), ": ", error.what(),
         "; make the library again with ortx_core.build() or `ortx bundle`");
  }
}

Selection select_operators(const Manifest& manifest) {
  const auto lock = lock_registry();
  Selection selection{registry().own, {}, {}};
  for (const std::string& key : manifest.overrides) {
    for (const Operator* op : published(key)) selection.own[{op->domain, op->name}] = op;
  }

  std::map<OperatorKey, std::string> providers;
  const auto add_plugin = [&](const std::string& provider, const Operators& operators) {
    for (const Operator* op : operators) {
      const auto [first, is_first] = providers.try_emplace({op->domain, op->name}, provider);
      if (!is_first) {
        fail("both ", first->second, " and ", provider, " provide ", op->domain, "::", op->name,
             "; select only one of them");
      }
      selection.from_plugins[first->first] = op;
    }
  };
  for (const Manifest::Plugin& entry : manifest.plugins) {
    const PluginLibrary& plugin = load_plugin(entry.path);
    if (!plugin.fingerprint.empty() && plugin.fingerprint != entry.fingerprint) {
      fail(entry.path, " has changed since this library was made; make it again with ",
           "ortx_core.build() or `ortx bundle`");
    }
    add_plugin(plugin.name, plugin.operators);
  }
  for (const std::string& key : manifest.python) add_plugin(key, published(key));
  for (const std::string& path : manifest.libraries) {
    if (is_plugin_library(path)) {
      add_plugin(path, load_plugin(path).operators);
    } else {
      selection.foreign_libraries.push_back(path);
    }
  }
  return selection;
}

}  // namespace ortx::host
