# opencl.so holds the recording and stands in front of the machine's loader, which it needs under another name. Each
# registered driver is a copy of the small opencl-icd.so.
traitinfo_mock(opencl SONAME libOpenCL.so.1)

# Only its name matters: replay links that name to the real loader.
add_library(opencl_real_loader SHARED real_loader/placeholder.cpp)
set_target_properties(opencl_real_loader PROPERTIES OUTPUT_NAME OpenCL-real)
target_link_libraries(mock_opencl PRIVATE -Wl,--push-state,--no-as-needed opencl_real_loader -Wl,--pop-state)
set_target_properties(mock_opencl PROPERTIES SKIP_BUILD_RPATH ON)

add_library(mock_opencl_icd MODULE icd/driver.cpp)
set_target_properties(mock_opencl_icd PROPERTIES OUTPUT_NAME opencl-icd)
target_link_libraries(mock_opencl_icd PRIVATE traitinfo_self_contained ${CMAKE_DL_LIBS})
target_link_options(mock_opencl_icd PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
traitinfo_add_to_mocks(mock_opencl_icd)
