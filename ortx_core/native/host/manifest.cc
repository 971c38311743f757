#include "manifest.h"

#include <algorithm>
#include <filesystem>

#include "ortx/error.h"

namespace ortx::host {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Removes and returns what comes before the first `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

std::string_view take_line(std::string_view& text) {
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
    if (!line.empty()) return line;
  }
  return {};
}

}  // namespace

Manifest parse_manifest(std::string_view text, const std::string& folder) {
  if (text.substr(0, kByteOrderMark.size()) == kByteOrderMark) {
    text.remove_prefix(kByteOrderMark.size());
  }
  std::string_view header = take_line(text);
  if (take_until(header, ' ') != "ortx-manifest") fail("it does not start with 'ortx-manifest'");
  if (header != "1") fail("it has format ", header, ", but this ortx reads format 1");

  const auto resolve = [&](std::string_view path) {
    return (std::filesystem::path(folder) / path).string();
  };
  Manifest manifest;
  for (std::string_view line; (line = take_line(text)) != "end";) {
    if (line.empty()) fail("it is cut short");
    const std::string_view kind = take_until(line, ' ');
    std::string entry(line);
    if (kind == "plugin") {
      const std::string fingerprint(take_until(line, ' '));
      manifest.plugins.push_back({fingerprint, resolve(line)});
      entry = concat(fingerprint, ' ', resolve(line));
    } else if (kind == "library") {
      manifest.libraries.push_back(entry = resolve(line));
    } else if (kind == "python") {
      manifest.python.push_back(entry);
    } else if (kind == "override") {
      manifest.overrides.push_back(entry);
    } else {
      fail("it has a line of the unknown kind '", kind, "'");
    }
    manifest.identity += concat(kind, ' ', entry, '\n');
  }
  return manifest;
}

}  // namespace ortx::host
