traitinfo_sources(sources . commands)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(traitinfo_tools STATIC ${sources})
target_link_libraries(traitinfo_tools PUBLIC traitinfo_formatters traitinfo_backends traitinfo_stage)

add_executable(traitinfo main.cpp)
set_target_properties(traitinfo PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(traitinfo PRIVATE traitinfo_tools traitinfo_self_contained)
# Every worker is this program again, and would have to relocate the tables' thirteen thousand pointers.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT TRAITINFO_SANITIZE)
  target_link_options(traitinfo PRIVATE -no-pie)
endif()
install(TARGETS traitinfo DESTINATION bin)

# What tools/benchmark runs.
add_custom_target(benchmark DEPENDS traitinfo mocks)
foreach(program IN ITEMS race bare_cuda)
  add_executable(${program} EXCLUDE_FROM_ALL benchmark_programs/${program}.cpp)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/benchmark")
  target_link_libraries(${program} PRIVATE traitinfo_self_contained ${CMAKE_DL_LIBS})
  add_dependencies(benchmark ${program})
endforeach()
