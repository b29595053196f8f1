sources += files(
  'factors.c',
  'low_rank.c',
  'sparse.c',
  'statistics.c',
  'system.c',
)
