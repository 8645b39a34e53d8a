traitinfo_sources(sources . system ${TRAITINFO_APIS})
add_library(traitinfo_backends STATIC ${sources})
target_link_libraries(traitinfo_backends PUBLIC traitinfo_traits ${CMAKE_DL_LIBS})

# An API whose worker is a program of its own builds it in backends/<api>/probe.
foreach(api IN LISTS TRAITINFO_APIS)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${api}/probe/CMakeLists.txt")
    add_subdirectory(${api}/probe)
  endif()
endforeach()
