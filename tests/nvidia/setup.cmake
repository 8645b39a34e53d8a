# The tests compile small programs against NVIDIA's own headers, where those are installed.
set(TRAITINFO_CUDA_TOOLKIT "/usr/local/cuda" CACHE PATH "The CUDA toolkit that tests use as a witness, if it exists")
target_compile_definitions(nvidia_test PRIVATE COMPILER="${CMAKE_CXX_COMPILER}" CUDA_TOOLKIT="${TRAITINFO_CUDA_TOOLKIT}")
