find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

traitinfo_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC traitinfo_formatters GTest::gmock_main)
set_source_files_properties(support/paths.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";RUNTIMES_FOLDER=\"${TRAITINFO_RUNTIMES}\"")

# Each folder with *_test.cpp files is one program, <folder>_test. Its setup.cmake, if any, adds what else it needs.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
  traitinfo_sources(sources ${area})
  add_executable(${area}_test ${sources})
  target_link_libraries(${area}_test PRIVATE test_support)
  # Optimising tests takes longer than running them.
  target_compile_options(${area}_test PRIVATE -O0)
  add_dependencies(${area}_test traitinfo mocks)
  include(${area}/setup.cmake OPTIONAL)
  gtest_discover_tests(${area}_test TEST_PREFIX "${area}." DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endforeach()
