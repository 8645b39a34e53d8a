#pragma once

namespace traitinfo::mock {

/// The folder, under the sysroot, that has a link for each library that replay provides or hides.
inline constexpr const char* libraries_folder = "/.replay/lib";
/// Names the sysroot for the dynamic linker's audit module, even if the command is given another --sysroot.
inline constexpr const char* stage_variable = "TRAITINFO_MOCK_STAGE";

}  // namespace traitinfo::mock
