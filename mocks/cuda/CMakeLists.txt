traitinfo_mock(cuda SONAME libcuda.so.1)
