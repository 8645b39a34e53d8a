traitinfo_mock(hsa SONAME libhsa-runtime64.so.1)
