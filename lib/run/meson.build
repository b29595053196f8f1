sources += files(
  'cache.c',
  'interpreter.c',
  'loader.c',
  'native.c',
  'simulation.c',
  'state.c',
  'stepping.c',
  'tool.c',
)
