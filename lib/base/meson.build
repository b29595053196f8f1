sources += files(
  'graph.c',
  'heap.c',
  'map.c',
  'scope.c',
  'sort.c',
  'status.c',
  'text.c',
)
