traitinfo_api_list(apis ${TRAITINFO_APIS})
traitinfo_sources(sources . ${TRAITINFO_APIS})

add_library(traitinfo_traits STATIC ${sources})
target_link_libraries(traitinfo_traits PUBLIC traitinfo_sanitizers)

# What mocks and the SYCL probe link.
if(TRAITINFO_SANITIZE)
  add_library(traitinfo_plain_traits STATIC ${sources})
else()
  add_library(traitinfo_plain_traits ALIAS traitinfo_traits)
endif()

set_source_files_properties(text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
