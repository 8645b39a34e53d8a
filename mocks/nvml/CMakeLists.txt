traitinfo_mock(nvml SONAME libnvidia-ml.so.1)
