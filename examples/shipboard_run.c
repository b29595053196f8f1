/* Drives the solver that shipboard.c generates, times its steps, and writes the load voltages as CSV.
 * It needs only the generated files, not the library. */
#include "shipboard.h"
#include <math.h>
#include <stdio.h>
#include <time.h>

static const double TIME_STEP = shipboard_TIME_STEP;
enum { CARRIER = 200, PERIODS = 5000 }; /* steps in a period of the 100 kHz PWM; periods in 50 ms */

/* Each load, with its frequency in Hz and the times in seconds between which its inverter is enabled. */
#define LOADS(X)                                                                                             \
    X(port1, 60, 0, 1)                                                                                       \
    X(port2, 50, 0.02, 1)                                                                                    \
    X(port3, 200, 0, 1)                                                                                      \
    X(star1, 60, 0, 0.035)                                                                                   \
    X(star2, 120, 0, 1)                                                                                      \
    X(star3, 60, 0, 1)

/* Pulses are centred, so each period ends in the middle of the ripple. */
static void modulate(bool *gate, double duty, int step)
{
    *gate = fabs(step + 0.5 - CARRIER / 2.0) < duty * CARRIER / 2;
}

/* The gates of one PWM period. The buses are charged gently over the first 10 ms. */
static void control(shipboard_inputs *rows, double time)
{
    const double pi = acos(-1), charge = time < 0.01 ? (1 - cos(pi * time / 0.01)) / 2 : 1;
    const double bus_duty[] = {0.5 + 0.3 * charge, 0.5 - 0.3 * charge, 0.5};
    for (int leg = 0; leg < 3; leg++) {
        for (int k = 0; k < CARRIER; k++) {
            modulate(&rows[k].fore_sw_ctrl[leg], bus_duty[leg], k);
            modulate(&rows[k].aft_sw_ctrl[leg], bus_duty[leg], k);
            rows[k].fore_sw_en = rows[k].aft_sw_en = true;
        }
#define DRIVE(load, hertz, start, stop)                                                                      \
    const double load##_duty = 0.5 + 0.45 * sin(2 * pi * (time * (hertz)-leg / 3.0));                        \
    for (int k = 0; k < CARRIER; k++) {                                                                      \
        modulate(&rows[k].load##_sw_ctrl[leg], load##_duty, k);                                              \
        rows[k].load##_sw_en = time >= (start) && time < (stop);                                             \
    }
        LOADS(DRIVE)
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    static shipboard_state state;
    static shipboard_inputs rows[CARRIER];
    static shipboard_outputs out;
    const char *path = argc > 1 ? argv[1] : "shipboard.csv";
    FILE *csv = fopen(path, "w");
    if (!csv) {
        perror(path);
        return 1;
    }
#define HEADING(load, ...) ",v_" #load "_a,v_" #load "_b,v_" #load "_c"
    fputs("time" LOADS(HEADING) "\n", csv);

    double stepping = 0;
    shipboard_init(&state);
    for (int period = 0; period < PERIODS; period++) {
        control(rows, period * CARRIER * TIME_STEP);
        double start = seconds();
        for (int k = 0; k < CARRIER; k++)
            shipboard_step(&state, &rows[k], &out);
        stepping += seconds() - start;

        fprintf(csv, "%g", (period + 1) * CARRIER * TIME_STEP);
#define CELLS(load, ...) fprintf(csv, ",%g,%g,%g", out.v_##load##_a, out.v_##load##_b, out.v_##load##_c);
        LOADS(CELLS)
        fputc('\n', csv);
    }
    double each = stepping / (PERIODS * CARRIER);
    printf("%d steps of %g ns took %.1f ns each: %.2f times the speed of real time\n", PERIODS * CARRIER,
           TIME_STEP * 1e9, each * 1e9, TIME_STEP / each);
    return fclose(csv) != 0;
}
