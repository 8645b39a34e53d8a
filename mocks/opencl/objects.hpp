#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "mocks/common/recording.hpp"
#include "traits/opencl/abi.hpp"

namespace traitinfo::opencl {

enum class ObjectKind : std::uint8_t { platform, device, context, program, kernel };

/// The table of functions that a loader calls through.
void* const* dispatch_table();

/// What a handle points to. None is ever freed.
struct Object {
  void* const* dispatch = dispatch_table();
  ObjectKind kind = ObjectKind::platform;
  /// The recorded platform or device; for the other kinds, their first device.
  const Node* node = nullptr;
  Object* platform = nullptr;
  /// Those that a platform lists, or that a context, program or kernel is for.
  std::vector<Handle> devices = {};
  /// A platform's devices that exist only for the compiler.
  std::vector<Handle> offline_devices = {};
  bool is_built = false;
};

const mock::Recording& recording();

/// Null for a null handle, and for one of another kind.
Object* object_of(Handle handle, ObjectKind kind);
Object& new_object(ObjectKind kind, const Node& node, Object* platform, std::vector<Handle> devices = {});
/// The one object for a recorded platform.
Object& platform_object(const Node& platform);

/// The first child of this kind, or null.
const Node* only_child(const Node& node, std::string_view kind);

/// The size-then-value protocol, from the driver's side.
Int answer_sized(const mock::Outcome& outcome, std::size_t capacity, void* out, std::size_t* size);
/// The count-then-handles protocol; `when_empty` is the code for an empty list.
Int answer_list(const mock::Outcome& outcome, std::span<const Handle> handles, Int when_empty, Uint capacity,
                Handle* out, Uint* count);
/// An answer that is a list of addresses.
mock::Outcome with_addresses(mock::Outcome outcome, std::span<const Handle> addresses);

/// The platform's devices that a type mask selects.
std::vector<Handle> devices_of_type(const Object& platform, Bitfield type);
bool is_valid_type(const Object& platform, Bitfield type);

// The driver's functions.
GetInfo get_platform_info;
GetDeviceIds get_device_ids;
GetInfo get_device_info;
CreateContext create_context;
CreateContextFromType create_context_from_type;
GetInfo get_context_info;
GetImageFormats get_image_formats;
CreateProgram create_program;
BuildProgram build_program;
GetInfoForDevice get_build_info;
CreateKernel create_kernel;
GetInfoForDevice get_work_group_info;

}  // namespace traitinfo::opencl
