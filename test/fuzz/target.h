/* The fuzz target: any bytes are a sequence of builder calls, and the circuit is compiled and then used. */
#ifndef ORTIS_TEST_FUZZ_TARGET_H
#define ORTIS_TEST_FUZZ_TARGET_H

#include "tape.h"

/* A user's type. Its parameters are a resistance and then bytes, which choose its calls of the model API. */
extern const ortis_component_type scripted_type;

ortis_circuit *draw_circuit(tape *t);

/* Returns whether the circuit compiled, and aborts on a fault. */
bool try_bytes(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
