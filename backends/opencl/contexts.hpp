#pragma once

#include <vector>

#include "backends/opencl/queries.hpp"

// What --deep adds: everything that needs a context or a build.

namespace traitinfo::opencl {

/// The rows of a device that need a context, which is made for the first of them. Contexts are left to the worker's
/// exit, since drivers crash and hang in releasing them.
class DeviceContext {
 public:
  DeviceContext(const Loader& loader, Scope& scope, Handle platform, Handle device)
      : loader_(loader), scope_(scope), platform_(platform), device_(device) {}

  Reply answer(const Trait& trait);

 private:
  Reply image_formats();
  Reply kernel_multiple();

  const Loader& loader_;
  Scope& scope_;
  Handle platform_;
  Handle device_;
  Handle context_ = nullptr;
  std::optional<Error> refusal_;
};

/// Adds a node for each device that AMD's compiler knows, and answers with their number.
Reply read_offline_devices(const Loader& loader, Scope& platform_scope, Handle platform);

/// What the loader does for a program that passes no platform.
void read_null_platform(const Loader& loader, Scope& root);

}  // namespace traitinfo::opencl
