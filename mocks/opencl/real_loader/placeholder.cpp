// Nothing: see ../CMakeLists.txt.
