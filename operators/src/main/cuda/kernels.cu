// Every kernel, as one module. tools/build-ptx compiles it to the PTX that the jar carries.
#include "resample.cuh"
#include "scan_filter.cuh"
