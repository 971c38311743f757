// Reads a plugin library's description of itself.
#pragma once

#include "schema.h"

namespace ortx::host {

struct PluginLibrary {
  std::string name;
  std::string fingerprint;  // Empty for a table written by hand.
  Operators operators;
};

bool is_plugin_library(const std::string& path);

// Throws with the reason if the library does not load, is for a newer ABI or has a bad schema.
PluginLibrary read_plugin_library(const std::string& path);

}  // namespace ortx::host
