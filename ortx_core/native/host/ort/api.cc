#include "ort/api.h"

#include "ortx/error.h"
#include "ortx/utf8.h"

namespace ortx::host::ort {

void Api::raise(Status* status) const {
  const std::string message = GetErrorMessage(status);
  ReleaseStatus(status);
  throw Error(message);
}

Status* Api::error(const char* message) const noexcept {
  try {
    // A message may quote the input, and Python can't raise one that is not UTF-8.
    return CreateStatus(kFail, utf8::from_code_points(utf8::to_code_points(message)).c_str());
  } catch (const std::bad_alloc&) {
    return CreateStatus(kFail, "out of memory");
  }
}

}  // namespace ortx::host::ort
