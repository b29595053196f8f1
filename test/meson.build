cmocka = dependency('cmocka', required: get_option('tests'), allow_fallback: true)
if not cmocka.found()
  subdir_done()
endif

subdir('support')
test_environment = {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'}

# The folders mirror lib. Each adds its programs to c_tests, as 'folder/name'.
c_tests = []
foreach folder : [
  'circuit',
  'ir',
  'model',
  'numeric',
  'network',
  'emit',
  'run',
  'library',
  'components',
  'analysis',
  'switching',
  'fpga',
  'parts',
  'fuzz',
]
  subdir(folder)
endforeach

foreach name : c_tests
  program = executable(name.underscorify(), name + '.c', dependencies: support_dep)
  test(name, program, env: test_environment, timeout: 300)
endforeach
