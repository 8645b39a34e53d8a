# Compiler settings, the build tree's layout, and the helpers that each folder's CMakeLists.txt uses.

option(TRAITINFO_WERROR "Treat warnings as errors" OFF)
option(TRAITINFO_SANITIZE "Build the program and the tests with ASan and UBSan" OFF)
option(TRAITINFO_FUZZ "Build the fuzzers too; needs clang and TRAITINFO_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
add_compile_options(-Wall -Wextra -Wshadow -ffunction-sections -fdata-sections
                    $<$<BOOL:${TRAITINFO_WERROR}>:-Werror>
                    $<$<CXX_COMPILER_ID:Clang,AppleClang>:-fconstexpr-steps=100000000>
                    $<$<CXX_COMPILER_ID:GNU>:-fconstexpr-ops-limit=1000000000>)

# The build tree has the installed layout, so the program finds its helpers the same way in both.
include(GNUInstallDirs)
set(TRAITINFO_HELPERS "libexec/traitinfo")
set(TRAITINFO_HELPERS_BUILD "${PROJECT_BINARY_DIR}/${TRAITINFO_HELPERS}")

# Writes generated/NAME.inc with a line TRAITINFO_API(api) for each API, for a registry to include.
function(traitinfo_api_list name)
  list(TRANSFORM ARGN REPLACE ".+" "TRAITINFO_API(\\0)\n" OUTPUT_VARIABLE lines)
  list(JOIN lines "" content)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/${name}.inc" CONTENT "${content}")
endfunction()

# Collects the .cpp files of the given folders, relative to the current one.
function(traitinfo_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# For code that runs only in our own processes. Mocks are loaded by other programs, which have no sanitizer runtime.
add_library(traitinfo_sanitizers INTERFACE)
if(TRAITINFO_SANITIZE)
  target_compile_options(traitinfo_sanitizers INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(traitinfo_sanitizers INTERFACE -fsanitize=address,undefined)
endif()

# Newer drivers bring their own libstdc++, and vanish without a word when an older one is loaded first.
add_library(traitinfo_self_contained INTERFACE)
if(NOT APPLE)
  target_link_options(traitinfo_self_contained INTERFACE
                      -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--gc-sections)
endif()

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/version.hpp" CONTENT [[
#pragma once
namespace traitinfo {
inline constexpr const char* tool_version = "@PROJECT_VERSION@";
/// The SYCL probe and the mocks, relative to the folder above the program's.
inline constexpr const char* helpers_folder = "@TRAITINFO_HELPERS@";
}
]] @ONLY)
