// All the operators that this process knows. Every function may be called from any thread.
#pragma once

#include <map>
#include <mutex>

#include "manifest.h"
#include "plugin_loader.h"

namespace ortx::host {

// Guards the registry, and the adapter's caches. Recursive, since an adopted library may be ortx's.
std::unique_lock<std::recursive_mutex> lock_registry();

// Loads each path once, so a process keeps the version it started with through an upgrade.
const PluginLibrary& load_plugin(const std::string& path);

// Adds or replaces one of the process's own operators, for later registrations.
void define_operator(const Operator* op);

// Makes Python operators available to manifests that name `key`.
void publish_operators(const std::string& key, Operators operators);
bool is_published(const std::string& key);

// Keeps a stub's manifest in memory: its folder may be deleted, or may never have existed.
void remember_manifest(const std::string& stub_path, const std::string& text);
Manifest manifest_of(const std::string& stub_path);

// What a manifest means at this moment, apart from other libraries' own operators.
struct Selection {
  std::map<OperatorKey, const Operator*> own;
  std::map<OperatorKey, const Operator*> from_plugins;
  std::vector<std::string> foreign_libraries;
};

Selection select_operators(const Manifest& manifest);

}  // namespace ortx::host
