traitinfo_sources(sources .)
add_library(traitinfo_formatters STATIC ${sources})
target_link_libraries(traitinfo_formatters PUBLIC traitinfo_analysis)
