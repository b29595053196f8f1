c_tests += ['library/threads']

wrapped = ['-Wl,--wrap=calloc', '-Wl,--wrap=free']
if cc.has_multi_link_arguments(wrapped)
  program = executable('memory', 'memory.c', dependencies: support_dep, link_args: wrapped)
  test('library/memory', program, env: test_environment, timeout: 300)
endif

# The locale is built here, so the system need not have it installed.
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  test(
    'library/locale',
    executable('locale', 'locale.c', dependencies: support_dep),
    env: test_environment + {'LOCPATH': meson.current_build_dir()},
    depends: custom_target(output: 'de_DE.UTF-8', command: [localedef, '-i', 'de_DE', '-f', 'UTF-8', '@OUTPUT@']),
  )
endif

# Sanitizers take more address space and time than this test allows.
sanitized = get_option('b_sanitize') not in ['none', []]
if not sanitized
  c_tests += ['library/limits']
endif

# These look at the built library from outside, which sanitizers and coverage counters would change.
pytest = find_program('pytest', required: false)
plain = not sanitized and not get_option('b_coverage')
if pytest.found() and plain and get_option('default_library') == 'both'
  foreach name : ['docs', 'hosts', 'structure']
    test(
      'library/' + name,
      pytest,
      args: ['-q', '-p', 'no:cacheprovider', files('test_@0@.py'.format(name))],
      env: test_environment + {'ORTIS_BUILD': meson.project_build_root()},
      depends: [shipboard_run, ortis_library, internal_library, ortis_library.get_static_lib()],
      timeout: 300,
    )
  endforeach
endif
