traitinfo_mock(level_zero)
