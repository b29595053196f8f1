/* The one list of built-in types. */
#ifndef ORTIS_COMPONENTS_TYPES_H
#define ORTIS_COMPONENTS_TYPES_H

#include <ortis/blocks.h>
#include <ortis/components.h>

#define ORTIS_BUILT_IN_TYPES(X)                                                                              \
    X(resistor)                                                                                              \
    X(capacitor)                                                                                             \
    X(inductor)                                                                                              \
    X(mutual_inductance_3)                                                                                   \
    X(coupled_inductors)                                                                                     \
    X(voltage_source)                                                                                        \
    X(functional_voltage_source)                                                                             \
    X(ideal_voltage_source)                                                                                  \
    X(ideal_functional_voltage_source)                                                                       \
    X(current_source)                                                                                        \
    X(functional_current_source)                                                                             \
    X(nonideal_functional_current_source)                                                                    \
    X(norton_port)                                                                                           \
    X(vccs)                                                                                                  \
    X(vcvs)                                                                                                  \
    X(cccs)                                                                                                  \
    X(ccvs)                                                                                                  \
    X(series_rl_switch)                                                                                      \
    X(bridge_3leg)                                                                                           \
    X(diode_bridge_1leg)                                                                                     \
    X(diode_bridge_3leg)                                                                                     \
    X(dual_active_bridge)                                                                                    \
    X(mmc)                                                                                                   \
    X(mmc_leg)                                                                                               \
    X(diode)                                                                                                 \
    X(switch)                                                                                                \
    X(transistor)                                                                                            \
    X(thyristor)                                                                                             \
    X(ideal_transformer)                                                                                     \
    X(constant)                                                                                              \
    X(step)                                                                                                  \
    X(sine)                                                                                                  \
    X(piecewise_linear)                                                                                      \
    X(gain)                                                                                                  \
    X(sum)                                                                                                   \
    X(product)                                                                                               \
    X(limiter)                                                                                               \
    X(lookup)                                                                                                \
    X(comparator)                                                                                            \
    X(and)                                                                                                   \
    X(or)                                                                                                    \
    X(not )                                                                                                  \
    X(delay)                                                                                                 \
    X(sample_hold)                                                                                           \
    X(pi)                                                                                                    \
    X(pwm)                                                                                                   \
    X(abc_to_dq)                                                                                             \
    X(dq_to_abc)

#define ORTIS_DECLARE_TYPE(name) extern const ortis_component_type ortis_##name##_type;
ORTIS_BUILT_IN_TYPES(ORTIS_DECLARE_TYPE)

#define ORTIS_TERMINALS(...) .terminals = ((const char *const[]){__VA_ARGS__, NULL})

/* Rows of a parameter table: one that must be given, and one with a default. */
#define ORTIS_REQUIRED(name, unit, domain, about)                                                            \
    {                                                                                                        \
        name, unit, about, domain, false, 0, 0, 0                                                            \
    }
#define ORTIS_OPTIONAL(name, unit, domain, fallback, about)                                                  \
    {                                                                                                        \
        name, unit, about, domain, true, fallback, 0, 0                                                      \
    }
#define ORTIS_INITIAL(name, unit) ORTIS_OPTIONAL(name, unit, ORTIS_ANY, 0, "at t = 0")

#define ORTIS_SIGNALS(model, count) ((ortis_signal *)ortis_model_allocate(model, count, sizeof(ortis_signal)))

/* Lists of nodes and of values, with their counts, for ortis_circuit_add. */
#define ORTIS_COUNTED(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define ORTIS_NODES(...) ORTIS_COUNTED(const char *const, __VA_ARGS__)
#define ORTIS_VALUES(...) ORTIS_COUNTED(const double, __VA_ARGS__)

#endif
