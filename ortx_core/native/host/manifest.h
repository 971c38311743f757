// The manifest: the text that says which operators one custom-op library stands for.
// docs/architecture.md gives the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ortx::host {

inline constexpr char kManifestName[] = "ortx.manifest";

struct Manifest {
  struct Plugin {
    std::string fingerprint;
    std::string path;
  };

  std::vector<Plugin> plugins;
  std::vector<std::string> python;     // Keys of Python operators that rank as plugins.
  std::vector<std::string> overrides;  // Keys of Python operators that outrank everything.
  std::vector<std::string> libraries;  // Paths of other custom-op libraries.
  std::string identity;                // Equal for manifests that select the same operators.
};

// Relative paths start at `folder`. Throws.
Manifest parse_manifest(std::string_view text, const std::string& folder);

}  // namespace ortx::host
