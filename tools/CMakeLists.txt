traitinfo_sources(sources . commands)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(traitinfo_tools STATIC ${sources})
target_link_libraries(traitinfo_tools PUBLIC traitinfo_formatters traitinfo_backends traitinfo_stage)

add_executable(traitinfo main.cpp)
set_target_properties(traitinfo PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(traitinfo PRIVATE traitinfo_tools traitinfo_self_contained)
install(TARGETS traitinfo DESTINATION bin)
