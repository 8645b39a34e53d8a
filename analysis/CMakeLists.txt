traitinfo_sources(sources . *)
add_library(traitinfo_analysis STATIC ${sources})
target_link_libraries(traitinfo_analysis PUBLIC traitinfo_traits Threads::Threads)
