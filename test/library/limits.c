/* Past a limit of size, the library refuses quickly and in little memory. Each attempt runs in a child. */
#include "fixtures.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MILLION = 1000000, SECONDS = 2, MEBIBYTES = 768 };

static void assert_refused_under_caps(ortis_circuit *(*build)(void), const char *part)
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS, SECONDS});
        setrlimit(RLIMIT_AS, &(struct rlimit){MEBIBYTES << 20, MEBIBYTES << 20});
        ortis_solver *solver = ortis_circuit_compile(build(), &ORTIS_OPTIONS(.time_step = 1e-6));
        bool refused = strstr(ortis_solver_message(solver), part);
        if (!refused)
            fprintf(stderr, "the message is \"%s\"\n", ortis_solver_message(solver));
        exit(!refused);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

#define REFUSED(name, part)                                                                                  \
    static ortis_circuit *build_##name(void);                                                                \
    TEST(name)                                                                                               \
    {                                                                                                        \
        assert_refused_under_caps(build_##name, part);                                                       \
    }                                                                                                        \
    static ortis_circuit *build_##name(void)

typedef struct name {
    char text[16];
} name;

static name numbered(char letter, int number)
{
    name result;
    snprintf(result.text, sizeof result.text, "%c%d", letter, number);
    return result;
}

REFUSED(too_many_components, "r1000000: a circuit has at most 1000000 components")
{
    ortis_circuit *c = ortis_circuit_create("test");
    for (int k = 0; k <= MILLION; k++)
        ortis_circuit_add_resistor(c, numbered('r', k).text, "a", "0", 1);
    return c;
}

REFUSED(too_many_nodes, "r500000: a circuit has at most 1000000 nodes")
{
    ortis_circuit *c = ortis_circuit_create("test");
    for (int k = 0; k <= MILLION / 2; k++)
        ortis_circuit_add_resistor(c, numbered('r', k).text, numbered('p', k).text, numbered('n', k).text, 1);
    return c;
}

REFUSED(too_many_modules, "x: modules is 1000000000, must be a whole number from 1 to 5000")
{
    return ortis_circuit_add_mmc_leg(ortis_circuit_create("test"), "x", "p", "0", "a", 1000000000, 1, 1, 1, 0,
                                     0, 0);
}

/* A grid of diodes and resistors, with no storage to split it. */
REFUSED(too_many_modes, "modes; the limit is ")
{
    ortis_circuit *c = ortis_circuit_add_voltage_source(ortis_circuit_create("test"), "s", "n0", "0", 1, 1);
    for (int k = 0; k < 200; k++) {
        ortis_circuit_add_diode(c, numbered('d', k).text, numbered('n', k / 2).text,
                                numbered('n', k + 1).text, 1e-3, 1);
        ortis_circuit_add_resistor(c, numbered('r', k).text, numbered('n', k + 1).text, "0", 1);
    }
    return c;
}

REFUSED(too_many_states_on_one_node, "a product of its matrices passes")
{
    ortis_circuit *c = ortis_circuit_add_voltage_source(ortis_circuit_create("test"), "s", "a", "0", 1, 1);
    for (int k = 0; k < 1100; k++)
        ortis_circuit_add_capacitor(c, numbered('c', k).text, "a", "0", 1e-6);
    return c;
}

/* Each holds two of itself. */
CUSTOM_TYPE(endless)
{
    ortis_model_include(m, &endless, "a", t, 2, p, 1);
    ortis_model_include(m, &endless, "b", t, 2, p, 1);
}

REFUSED(subcircuits_without_end, "nest at most 32 deep")
{
    return circuit_of(&endless, 0);
}

CUSTOM_TYPE(nested)
{
    ortis_signal in = ortis_model_input(m, "in", ""), product = in;
    for (int k = 0; k < (int)p[0]; k++)
        product = ortis_model_multiply(m, product, in);
    ortis_model_output(m, "out", "", product);
}

REFUSED(too_deep_an_expression, "x: an expression nests more than 1000 deep")
{
    return circuit_of(&nested, 100000);
}

REFUSED(too_long_a_chain_of_blocks, "more than 1000 long")
{
    ortis_circuit *c = ortis_circuit_create("test");
    for (int k = 0; k < 20000; k++) {
        char out[32], in[32];
        snprintf(out, sizeof out, "g%d_out", k);
        snprintf(in, sizeof in, "g%d_in", k - 1);
        ortis_circuit_add_gain(c, numbered('g', k).text, -1);
        if (k)
            ortis_circuit_connect(c, out, in);
    }
    return c;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_components),
        cmocka_unit_test(too_many_nodes),
        cmocka_unit_test(too_many_modules),
        cmocka_unit_test(too_many_modes),
        cmocka_unit_test(too_many_states_on_one_node),
        cmocka_unit_test(subcircuits_without_end),
        cmocka_unit_test(too_deep_an_expression),
        cmocka_unit_test(too_long_a_chain_of_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
