/* Whatever state the compiler and the cache are in, the answer is right or the error is clear. */
#include "fixtures.h"
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static void set_to_local_path(const char *variable, const char *name)
{
    char here[256], path[512];
    snprintf(path, sizeof path, "%s/%s", getcwd(here, sizeof here), name);
    setenv(variable, path, 1);
}

/* The cache is cache/ortis, and the compiler a script that leaves a byte in `calls` each time. */
static void use_compiler(const char *script)
{
    char text[512];
    snprintf(text, sizeof text, "#!/bin/sh\nprintf . >> calls\n%s\n", script);
    put_file("compiler", text, 0700);
    put_file("calls", "", 0600);
    mkdir("tmp", 0700);
    setenv("CC", "./compiler", 1);
    set_to_local_path("XDG_CACHE_HOME", "cache");
    set_to_local_path("TMPDIR", "tmp");
}

#define WORKING "exec cc \"$@\""

static size_t calls(void)
{
    struct stat file;
    return stat("calls", &file) == 0 ? (size_t)file.st_size : 0;
}

static ortis_circuit *divider(double ohms)
{
    ortis_circuit *c = ortis_circuit_create("divider");
    return ortis_circuit_add_resistor(ortis_circuit_add_voltage_source(c, "s", "a", "0", 12, 1), "r", "a",
                                      "0", ohms);
}

static void assert_runs(double ohms, const char *engine, const char *reason)
{
    rig r = rig_start_on(divider(ohms), NULL, NULL);
    assert_contains(ortis_simulation_fallback_reason(r.simulation), reason);
    assert_string_equal(ortis_simulation_engine(r.simulation), engine);
    rig_run(&r, 1);
    assert_near(rig_get(&r, "v_a"), 12 * ohms / (1 + ohms), 1e-12);
    rig_stop(&r);
    assert_int_equal(count_entries("tmp"), 0);
}

/* The default falls back, and asking for the native engine is an error. Both say why. */
static void assert_falls_back(const char *reason)
{
    assert_runs(3, "interpreter", reason);
    ortis_circuit *c = divider(3);
    ortis_solver *solver = ortis_circuit_compile(c, NULL);
    ortis_simulation *s = ortis_simulation_create(solver, ortis_engine_native());
    assert_int_not_equal(ortis_simulation_step(s, NULL, NULL), ORTIS_OK);
    assert_contains(ortis_simulation_message(s), reason);
    ortis_simulation_destroy(s);
    ortis_solver_destroy(solver);
    ortis_circuit_destroy(c);
}

TEST(a_solver_is_built_once_for_each_circuit_and_compiler)
{
    use_compiler(WORKING);
    assert_runs(3, "native", "");
    assert_runs(3, "native", "");
    assert_int_equal(calls(), 1);
    assert_runs(5, "native", "");
    setenv("CC", "./compiler -O1", 1);
    assert_runs(3, "native", "");
    assert_int_equal(calls(), 3);
    assert_int_equal(count_entries("cache/ortis"), 3);
    struct stat cache;
    assert_true(stat("cache/ortis", &cache) == 0 && (cache.st_mode & 0777) == 0700);
}

TEST(a_missing_or_failing_compiler_leaves_the_interpreter)
{
    use_compiler("echo 'licence expired' >&2; exit 1");
    assert_falls_back("licence expired");
    use_compiler("kill -TERM $$");
    assert_falls_back("./compiler");
    use_compiler("exit 0");
    assert_falls_back("cannot load");
    setenv("CC", "./absent", 1);
    assert_falls_back("./absent");
    assert_int_equal(count_entries("cache/ortis"), 0);
}

TEST(one_bad_build_does_not_spoil_the_cache)
{
    use_compiler(
        "[ -e mended ] && exec cc \"$@\"\nwhile [ \"$1\" != -o ]; do shift; done; echo junk > \"$2\"");
    assert_falls_back("cannot load");
    put_file("mended", "", 0600);
    assert_runs(3, "native", "");
}

TEST(a_damaged_entry_is_built_again)
{
    use_compiler(WORKING);
    assert_runs(3, "native", "");
    glob_t entry;
    assert_int_equal(glob("cache/ortis/*", 0, NULL, &entry), 0);
    const off_t lengths[] = {0, 5000, 100000};
    for (size_t k = 0; k < 3; k++) {
        assert_int_equal(truncate(entry.gl_pathv[0], lengths[k]), 0);
        assert_runs(3, "native", "");
    }
    FILE *stream = fopen(entry.gl_pathv[0], "r+b");
    fseek(stream, 4200, SEEK_SET);
    fputs("damage", stream);
    fclose(stream);
    assert_runs(3, "native", "");
    assert_int_equal(calls(), 5);
    globfree(&entry);
}

TEST(a_cache_that_others_can_write_to_is_not_used)
{
    use_compiler(WORKING);
    assert_runs(3, "native", "");
    chmod("cache/ortis", 0777);
    assert_runs(3, "native", "");
    assert_runs(5, "native", "");
    assert_int_equal(calls(), 3);
    assert_int_equal(count_entries("cache/ortis"), 1);
}

TEST(a_cache_that_cannot_be_written_is_done_without)
{
    use_compiler(WORKING);
    put_file("cache", "a file in its place", 0600);
    assert_runs(3, "native", "");
    assert_true(remove("cache") == 0 && mkdir("cache", 0700) == 0 && mkdir("cache/ortis", 0500) == 0);
    assert_runs(3, "native", "");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    assert_runs(3, "native", "");
    set_to_local_path("TMPDIR", "absent");
    assert_falls_back("absent");
}

TEST(paths_are_never_read_by_a_shell)
{
    use_compiler(WORKING);
    set_to_local_path("XDG_CACHE_HOME", "my cache; $(exit 1) 'é' %s");
    assert_runs(3, "native", "");
    assert_int_equal(count_entries("my cache; $(exit 1) 'é' %s/ortis"), 1);
}

/* The file is a hole, and takes no room on the disk. */
static void put_old_entry(const char *path, time_t used)
{
    put_file(path, "", 0600);
    assert_int_equal(truncate(path, 150 << 20), 0);
    assert_int_equal(utime(path, &(struct utimbuf){used, used}), 0);
}

TEST(a_full_cache_drops_the_entry_that_has_lain_unused_longest)
{
    const char *older = "cache/ortis/ffffffffffffffffffffffffffffffff.so",
               *newer = "cache/ortis/00000000000000000000000000000000.so";
    use_compiler(WORKING);
    assert_runs(3, "native", "");
    put_old_entry(older, 1000);
    put_old_entry(newer, 2000);
    assert_runs(4, "native", "");
    assert_int_not_equal(access(older, F_OK), 0);
    assert_int_equal(access(newer, F_OK), 0);
    assert_runs(3, "native", "");
    assert_int_equal(calls(), 2);
}

TEST(a_host_may_ignore_its_children)
{
    use_compiler(WORKING);
    signal(SIGCHLD, SIG_IGN);
    assert_runs(3, "native", "");
    signal(SIGCHLD, SIG_DFL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_scratch_folder(a_solver_is_built_once_for_each_circuit_and_compiler),
        test_in_scratch_folder(a_missing_or_failing_compiler_leaves_the_interpreter),
        test_in_scratch_folder(one_bad_build_does_not_spoil_the_cache),
        test_in_scratch_folder(a_damaged_entry_is_built_again),
        test_in_scratch_folder(a_cache_that_others_can_write_to_is_not_used),
        test_in_scratch_folder(a_cache_that_cannot_be_written_is_done_without),
        test_in_scratch_folder(paths_are_never_read_by_a_shell),
        test_in_scratch_folder(a_full_cache_drops_the_entry_that_has_lain_unused_longest),
        test_in_scratch_folder(a_host_may_ignore_its_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
