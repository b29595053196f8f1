sources += files(
  'factors.c',
  'sparse.c',
  'statistics.c',
  'system.c',
)
